apiVersion: v1
kind: Service
metadata: { name: nats }
spec:
  selector: { app: nats }
  ports: [{ port: 4222 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: nats }
spec:
  strategy: { type: Recreate }
  selector: { matchLabels: { app: nats } }
  template:
    metadata: { labels: { app: nats } }
    spec:
      containers:
        - name: main
          image: nats:2.10-alpine
          command: [sh, /etc/protosift/start.sh, nats]
          # The queue is disposable, so it needs no lasting volume.
          workingDir: /tmp
          env:
            - { name: LISTEN_ADDRESS, value: 0.0.0.0 }
            - name: NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: passwords, key: NATS_PASSWORD } }
          readinessProbe: { tcpSocket: { port: 4222 } }
          resources: { requests: { cpu: 250m, memory: 256Mi } }
          volumeMounts:
            - { name: configuration, mountPath: /etc/protosift }
      volumes:
        - { name: configuration, configMap: { name: servers } }
---
apiVersion: v1
kind: Service
metadata: { name: redis }
spec:
  selector: { app: redis }
  ports: [{ port: 6379 }]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: results }
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 20Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: redis }
spec:
  # Two servers must never write to one log.
  strategy: { type: Recreate }
  selector: { matchLabels: { app: redis } }
  template:
    metadata: { labels: { app: redis } }
    spec:
      containers:
        - name: main
          image: redis:7.2-alpine
          command: [sh, /etc/protosift/start.sh, redis]
          workingDir: /data
          env:
            - { name: LISTEN_ADDRESS, value: 0.0.0.0 }
            # Half of the pod's memory: rewriting the log takes a copy.
            - { name: REDIS_MAXMEMORY, value: 2gb }
            - name: REDIS_PASSWORD
              valueFrom: { secretKeyRef: { name: passwords, key: REDIS_PASSWORD } }
          readinessProbe: { tcpSocket: { port: 6379 } }
          resources: { requests: { cpu: 500m, memory: 4Gi }, limits: { memory: 4Gi } }
          volumeMounts:
            - { name: configuration, mountPath: /etc/protosift }
            - { name: results, mountPath: /data }
      volumes:
        - { name: configuration, configMap: { name: servers } }
        - { name: results, persistentVolumeClaim: { claimName: results } }
