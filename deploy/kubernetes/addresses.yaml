# A patch for the deployments that run protosift.
apiVersion: apps/v1
kind: Deployment
metadata: { name: any }
spec:
  template:
    spec:
      containers:
        - name: main
          env:
            - name: NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: passwords, key: NATS_PASSWORD } }
            - name: REDIS_PASSWORD
              valueFrom: { secretKeyRef: { name: passwords, key: REDIS_PASSWORD } }
            - { name: PROTOSIFT_NATS, value: "nats://protosift:$(NATS_PASSWORD)@nats" }
            - { name: PROTOSIFT_REDIS, value: "redis://protosift:$(REDIS_PASSWORD)@redis" }
            - { name: PROTOSIFT_LOG, value: json }
