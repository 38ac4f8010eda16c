/** A plug-in has no use for the servers' credentials. */
export function pluginEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, PROTOSIFT_NATS: undefined, PROTOSIFT_REDIS: undefined };
}

export function describeExit(status: number | null, signal: string | null): string {
  return signal ? `was ended by ${signal}` : `ended with status ${status}`;
}
