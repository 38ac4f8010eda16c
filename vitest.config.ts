import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'long' ? 'test/**/*.long.ts' : 'test/**/*.test.ts'],
    globalSetup: 'test/support/server-binaries.ts',
    // Commands must not find a cluster that the developer has up.
    env: { PROTOSIFT_CLUSTER: '/nonexistent/protosift' },
    // Many tests wait for servers and processes, so no core is set aside.
    maxWorkers: '100%',
    maxConcurrency: 3,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
