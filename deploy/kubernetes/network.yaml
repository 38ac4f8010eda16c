# Whatever no policy below allows is refused.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: closed }
spec:
  podSelector: {}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: servers }
spec:
  podSelector: { matchExpressions: [{ key: app, operator: In, values: [nats, redis] }] }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: { matchExpressions: [{ key: app, operator: In, values: [serve, worker] }] }
      ports: [{ port: 4222 }, { port: 6379 }]
---
# The dashboard has no password. Add your Prometheus's namespace to let it read /metrics.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: dashboard }
spec:
  podSelector: { matchLabels: { app: serve } }
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: { matchExpressions: [{ key: kubernetes.io/metadata.name, operator: In, values: [keda] }] }
      ports: [{ port: 7070 }]
