import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseServerUrl, withoutCredentials } from '../../shared/servers.ts';

describe("a server's address", () => {
  it.each([
    ['NATS', 'example', { display: 'nats://example:4222', secure: false, user: undefined, secret: undefined }],
    ['NATS', 'tls://token@example:1', { display: 'tls://example:1', secure: true, user: undefined, secret: 'token' }],
    ['Redis', 'rediss://ada:a@b:c@[::1]/3', { host: '::1', port: 6379, user: 'ada', secret: 'a@b:c', database: 3 }],
    ['Redis', ':word@example', { display: 'redis://example:6379', user: undefined, secret: 'word', database: 0 }],
  ])('of %s may be %s', (server, text, parts) => {
    expect(parseServerUrl(server, text)).toMatchObject(parts);
  });

  it.each(['redis://ada:@example', 'redis://:@example', '@example'])('may not have an empty password: %s', (text) => {
    expect(() => parseServerUrl('Redis', text)).toThrow('empty password');
  });

  it.each(['redis://example', 'nats://one,two', 'nats://example/1', 'nats:/example', 'nats://example?token=1', ''])(
    'of NATS may not be "%s"',
    (text) => expect(() => parseServerUrl('NATS', text)).toThrow('must be nats://'),
  );

  it('gives back any encoded password, and shows no part of an unencoded one', () => {
    const unit = fc.constantFrom(...'/?#%@:[]\\ é1.', '://', 'hunter2');
    const property = fc.property(fc.string({ unit, minLength: 1 }), (password) => {
      expect(parseServerUrl('Redis', `redis://ada:${encodeURIComponent(password)}@example`).secret).toBe(password);
      let shown;
      try {
        shown = parseServerUrl('Redis', `redis://ada:${password}@example`).display;
      } catch (error) {
        shown = error.message;
      }
      expect(shown).toMatch(/^redis:\/\/example:6379$|^the Redis address/);
      expect(shown).not.toContain('hunter2');
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('loses its credentials, and nothing else, in a message', () => {
    expect(withoutCredentials('at redis://a:b@c@host and tls://t@host')).toBe('at redis://***@host and tls://***@host');
    expect(withoutCredentials('"redis://ada:two words@host"')).toBe('"redis://***@host"');
    const harmless = 'nats://host:4222 failed at file:///node_modules/@nats-io/index.js';
    expect(withoutCredentials(harmless)).toBe(harmless);
  });
});
