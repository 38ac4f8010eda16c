# Needs KEDA, and a secret "passwords" with the keys NATS_PASSWORD and REDIS_PASSWORD.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: protosift

images:
  - name: protosift
    newName: registry.example.org/protosift
    newTag: 0.1.0

resources:
  - kubernetes/network.yaml
  - kubernetes/servers.yaml
  - kubernetes/serve.yaml
  - kubernetes/workers.yaml

configMapGenerator:
  - name: servers
    files: [servers/start.sh, servers/nats.conf, servers/redis.conf]

patches:
  - path: kubernetes/confined.yaml
    target: { kind: Deployment }
  - path: kubernetes/addresses.yaml
    target: { kind: Deployment, name: serve|worker }
