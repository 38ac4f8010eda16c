apiVersion: v1
kind: Service
metadata: { name: serve }
spec:
  selector: { app: serve }
  ports: [{ port: 7070 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: serve }
spec:
  selector: { matchLabels: { app: serve } }
  template:
    metadata:
      labels: { app: serve }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "7070" }
    spec:
      containers:
        - name: main
          image: protosift
          args: [serve, --host, 0.0.0.0, --allow-host, serve.protosift.svc]
          # Not a liveness probe: it fails while a server is away, which a restart would not cure.
          readinessProbe: { httpGet: { path: /healthz, port: 7070 }, timeoutSeconds: 5 }
          resources: { requests: { cpu: 250m, memory: 1Gi } }
