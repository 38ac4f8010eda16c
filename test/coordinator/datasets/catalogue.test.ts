import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { demoNames } from '../../../coordinator/datasets/catalogue/demo.ts';
import { loadDataset } from '../../../coordinator/datasets/load.ts';
import { classSizes } from '../../../shared/numeric/points.ts';
import { dataFolder, rowsOf, zipOf } from '../../support/data-files.ts';

const folder = dataFolder();
const HEAD = '@relation r\n@attribute a real\n@attribute b real\n@attribute c real\n@attribute y {1,2}\n@data\n';
/** With 306 rows it has the shape of haberman. */
const standIn = (rows) => HEAD + Array.from({ length: rows }, (_, row) => `${row % 7},1,2,${1 + (row % 2)}\n`).join('');

describe('downloads', () => {
  let base = '';
  let cache = '';
  let served = {};
  const server = createServer((request, response) => {
    const body = served[request.url];
    if (typeof body === 'function') body(response);
    else if (body === 'cut') response.writeHead(200, { 'content-length': 999 }).write('x', () => response.destroy());
    else response.writeHead(body ? 200 : 404).end(body);
  });
  const openml = (id, arff, more) => {
    const description = { url: `${base}/file`, md5_checksum: createHash('md5').update(arff).digest('hex'), ...more };
    return { [`/openml/${id}`]: JSON.stringify({ data_set_description: description }), '/file': arff };
  };

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    base = `http://127.0.0.1:${server.address().port}`;
    vi.stubEnv('PROTOSIFT_KEEL_URL', `${base}/keel`);
    vi.stubEnv('PROTOSIFT_OPENML_URL', `${base}/openml`);
  });
  beforeEach(() => {
    served = {};
    vi.stubEnv('no_proxy', '*');
    cache = mkdtempSync(join(folder.path, 'cache-'));
    vi.stubEnv('PROTOSIFT_CACHE_DIR', cache);
  });
  afterAll(() => server.close());
  const archive = zipOf({ 'haberman.dat': standIn(306) });

  it('are tried again after a 503, and follow a redirect', async () => {
    let tries = 0;
    served = {
      '/keel/haberman.zip': (response) => response.writeHead(tries++ === 0 ? 503 : 302, { location: '/moved' }).end(),
      '/moved': archive,
    };
    expect((await loadDataset('keel:haberman')).table.rows).toBe(306);
  });

  it('go through the proxy that the environment names', async () => {
    let tunnels = 0;
    const proxy = createServer().on('connect', (_, socket) => {
      tunnels++;
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      server.emit('connection', socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    vi.stubEnv('http_proxy', `http://127.0.0.1:${proxy.address().port}`);
    vi.stubEnv('no_proxy', '');
    served = { '/keel/haberman.zip': archive };
    await loadDataset('keel:haberman').finally(() => proxy.close());
    expect(tunnels).toBe(1);
  });

  it("pass on OpenML's own message", async () => {
    served = {
      '/openml/7': (response) => response.writeHead(412).end('{"error":{"code":"111","message":"Unknown dataset"}}'),
    };
    await expect(loadDataset('openml:7')).rejects.toThrow('status 412, "Unknown dataset"');
  });

  it("leave out OpenML's other targets", async () => {
    const arff = '@attribute a real\n@attribute y {p,n}\n@attribute z {p,n}\n@data\n0.5,p,n\n1.5,n,n\n';
    served = openml(7, arff, { default_target_attribute: 'y,z' });
    await expect(loadDataset('openml:7')).rejects.toThrow('several targets; the class could be "y", "z"');
    expect(rowsOf((await loadDataset('openml:7', { class: 2 })).table)[0]).toEqual([0.5, 'p']);
  });

  it.each([
    ['keel:haberman', () => ({ '/keel/haberman.zip': zipOf({ 'haberman.dat': standIn(306) }) }), 'haberman.dat.gz'],
    ['uci:haberman', () => openml(43, standIn(306)), 'haberman.arff.gz'],
  ])('fetch %s once', async (name, answers, file) => {
    served = answers();
    const [first] = await Promise.all([loadDataset(name), loadDataset(name)]);
    served = {};
    expect(await loadDataset(name)).toEqual(first);
    expect(first.table.rows).toBe(306);
    expect(readdirSync(join(cache, name.split(':')[0]))).toEqual([file]);
  });

  it("keep OpenML's class and identifier columns", async () => {
    const arff = '@attribute id real\n@attribute y {p,n}\n@attribute a real\n@data\n1,p,0.5\n2,n,1.5\n';
    served = openml(7, arff, { default_target_attribute: 'y', row_id_attribute: 'id', ignore_attribute: ['gone'] });
    await loadDataset('openml:7');
    served = {};
    expect(rowsOf((await loadDataset('openml:7')).table)).toEqual([
      [0.5, 'p'],
      [1.5, 'n'],
    ]);
  });

  it.each([
    ['keel:haberman', () => ({}), /status 404\. Put haberman.dat from that archive at .*keel.haberman.dat$/],
    ['keel:haberman', () => ({ '/keel/haberman.zip': 'cut' }), /could not be downloaded/],
    ['keel:haberman', () => ({ '/keel/haberman.zip': '<html>' }), /damaged/],
    ['keel:haberman', () => ({ '/keel/haberman.zip': zipOf({ 'haberman.dat': standIn(305) }) }), /305 rows.* has 306/],
    [
      'uci:haberman',
      () => openml(43, standIn(306), { md5_checksum: '0' }),
      /MD5.*OpenML dataset 43 at .*uci.haberman.arff$/,
    ],
  ])('store nothing of a bad answer for %s', async (name, answers, message) => {
    served = answers();
    await expect(loadDataset(name)).rejects.toMatchObject({
      name: 'OperationError',
      message: expect.stringMatching(message),
    });
    expect(existsSync(join(cache, name.split(':')[0]))).toBe(false);
  });

  it('are not needed for what the data folder holds, which is checked too', async () => {
    const context = { dataDir: join(folder.path, 'data') };
    folder.write('data/keel/haberman.dat', standIn(306));
    folder.write('data/keel/iris.dat', standIn(150));
    expect((await loadDataset('keel:haberman', {}, context)).table.rows).toBe(306);
    await expect(loadDataset('keel:iris', {}, context)).rejects.toThrow('4 columns, but keel:iris has 150 and 5');
  });

  it('are not tried for an unknown name', async () => {
    await expect(loadDataset('keel:irs')).rejects.toThrow('the nearest is "keel:iris"');
    await expect(loadDataset('openml:../1')).rejects.toThrow('named by its number');
  });
});

describe('demo datasets', () => {
  it.each([
    ['builtin:iris', [50, 50, 50]],
    ['generated:balance-scale', [49, 288, 288]],
    ['generated:monks-1', [216, 216]],
    ['generated:monks-2', [290, 142]],
    ['generated:monks-3', [204, 228]],
    ['generated:tic-tac-toe', [332, 626]],
  ])('%s has the class sizes of the original', async (name, sizes) => {
    const { table, notes, generated } = await loadDataset(name);
    expect([...classSizes(table.labels, table.classes.length)]).toEqual(sizes);
    expect([notes, generated]).toEqual([[], name !== 'builtin:iris']);
  });

  it('are the same everywhere', async () => {
    const hash = createHash('sha256');
    for (const name of demoNames) hash.update(JSON.stringify(rowsOf((await loadDataset(name)).table)));
    expect(hash.digest('hex').slice(0, 16)).toMatchInlineSnapshot(`"96fad294afda02fa"`);
  });
});
