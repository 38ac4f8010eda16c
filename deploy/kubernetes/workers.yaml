apiVersion: apps/v1
kind: Deployment
metadata: { name: worker }
spec:
  selector: { matchLabels: { app: worker } }
  template:
    metadata: { labels: { app: worker } }
    spec:
      terminationGracePeriodSeconds: 130
      containers:
        - name: main
          image: protosift
          args: [worker, --threads, "4", --grace, "120"]
          resources: { requests: { cpu: "4", memory: 4Gi }, limits: { memory: 8Gi } }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: worker }
spec:
  scaleTargetRef: { name: worker }
  minReplicaCount: 0
  maxReplicaCount: 10
  pollingInterval: 10
  triggers:
    # A pod for every four tasks that are waiting or running, which is a thread for each.
    - type: metrics-api
      metadata:
        url: http://serve.protosift.svc:7070/status.json
        valueLocation: remainingTasks
        targetValue: "4"
