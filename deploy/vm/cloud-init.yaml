#cloud-config
# User data for a worker VM on Debian or Ubuntu. Fill in all three files; without the tarball it installs nothing.
write_files:
  # Where this VM fetches the tarball, and what "sha256sum" prints for it. TARBALL_CA may name a private authority.
  - path: /etc/protosift/package.env
    permissions: "0600"
    content: |
      TARBALL_URL=''
      TARBALL_SHA256=''
      TARBALL_CA=''

  # As on the servers' machine. WORKER_OPTIONS may hold, for example, --threads 8.
  - path: /etc/protosift/client.env
    permissions: "0600"
    content: |
      PROTOSIFT_NATS=
      PROTOSIFT_REDIS=
      PROTOSIFT_TLS_CA=/etc/protosift/ca.pem
      WORKER_OPTIONS=

  - path: /etc/protosift/ca.pem
    permissions: "0644"
    content: |
      -----BEGIN CERTIFICATE-----
      -----END CERTIFICATE-----

runcmd:
  - |
    set -eu
    # A VM that cannot install its worker must not be paid for without end.
    trap '[ $? = 0 ] || shutdown -P +10' EXIT
    . /etc/protosift/package.env
    cd /root
    # Through standard input, since the URL may hold a secret.
    echo "url = ${TARBALL_URL:?}" | curl -fsSLg --retry 5 ${TARBALL_CA:+--cacert "$TARBALL_CA"} -o protosift.tgz --config -
    echo "${TARBALL_SHA256:?}  protosift.tgz" | sha256sum --check
    tar -xzOf protosift.tgz package/deploy/vm/install.sh | sh -s protosift.tgz
    install -D -m 644 -t /etc/systemd/system/protosift-worker.service.d /usr/local/lib/node_modules/protosift/deploy/vm/power-off.conf
    systemctl enable --now --no-block protosift-worker
