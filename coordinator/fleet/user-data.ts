// What a VM needs in order to join a cluster by itself.
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:https';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError, OperationError } from '../../shared/errors.ts';
import { hashBytes } from '../../shared/hash.ts';
import { packageFile, readPackageFile } from '../../shared/package-files.ts';
import { lastLines, startProgram } from './processes.ts';
import { addressesOf, inBrackets, listenOn, newSecret, publicName, type ServerPlan, tlsFolderOf } from './servers.ts';
import type { ClusterState } from './state.ts';

/** This installation, laid out as `npm pack` would. */
async function packTarball(scratch: string): Promise<Buffer> {
  const link = join(scratch, 'package');
  rmSync(link, { force: true });
  symlinkSync(dirname(packageFile('package.json')), link);
  const { files }: { files: string[] } = JSON.parse(readPackageFile('package.json').toString());
  const bundled = Object.keys(JSON.parse(readPackageFile('dist/bundled-packages.json').toString()));
  // Of deploy/ only what a VM uses, since a checkout may keep passwords there.
  const paths = ['package.json', 'deploy/vm', ...bundled, ...files.filter((path) => path !== 'deploy')];
  const tar = startProgram(['tar', '-czf', '-', ...paths.map((path) => `package/${path}`)], { cwd: scratch });
  const [tarball, status] = await Promise.all([buffer(tar.child.stdout), tar.status]);
  rmSync(link);
  if (status !== 0) throw new OperationError(`tar cannot pack protosift for VMs: ${lastLines(tar.errors)}`);
  return tarball;
}

/** Over TLS and behind a password. A cluster that comes up again keeps its URL, which user data names. */
export async function serveTarball(
  plan: ServerPlan,
  earlier: ClusterState['tarball'],
): Promise<ClusterState['tarball']> {
  const tls = tlsFolderOf(plan);
  if (!tls) return undefined;
  const tarball = await packTarball(plan.folder);
  const url = new URL(
    earlier?.url ?? `https://protosift:${newSecret()}@${inBrackets(publicName(plan.listen))}:0/protosift.tgz`,
  );
  const expected = hashBytes(`Basic ${btoa(`${url.username}:${url.password}`)}`);
  const [cert, key] = ['server.pem', 'server.key'].map((name) => readFileSync(join(tls, name)));
  const server = createServer({ cert, key }, ({ headers }, response) => {
    if (hashBytes(headers.authorization ?? '') === expected) response.end(tarball);
    else response.writeHead(401).end();
  });
  url.port = `${await listenOn(server, plan.listen, Number(url.port))}`;
  return { url: url.href, sha256: hashBytes(tarball, 64) };
}

/** `deploy/vm/cloud-init.yaml` with its values filled in. */
export function userDataOf({ servers, tarball }: ClusterState, threads?: number): string {
  const { nats, redis, tlsCa } = addressesOf(servers, publicName(servers.listen));
  if (!tlsCa || !tarball) {
    throw new InputError('the cluster listens on loopback, where no VM can reach it; bring it up with `listen`');
  }
  const values: Record<string, string> = {
    TARBALL_URL: `'${tarball.url}'`,
    TARBALL_SHA256: `'${tarball.sha256}'`,
    TARBALL_CA: "'/etc/protosift/ca.pem'",
    PROTOSIFT_NATS: nats,
    PROTOSIFT_REDIS: redis,
    WORKER_OPTIONS: threads ? `--threads ${threads}` : '',
  };
  return readPackageFile('deploy/vm/cloud-init.yaml')
    .toString()
    .replace(/^ *# .*\n/gm, '')
    .replace(/^( +)(\w+)=.*$/gm, (line, indent, name) => (name in values ? `${indent}${name}=${values[name]}` : line))
    .replace(/^( +)-----BEGIN.*?END CERTIFICATE-----/ms, (_, indent) =>
      readFileSync(tlsCa, 'utf8').trim().replace(/^/gm, indent),
    );
}
