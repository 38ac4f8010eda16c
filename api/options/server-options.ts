export interface ServerOptions {
  nats?: string;
  redis?: string;
  tlsCa?: string;
  tlsCert?: string;
  tlsKey?: string;
}
