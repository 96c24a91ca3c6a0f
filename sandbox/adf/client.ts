import { DataFactoryManagementClient } from "@azure/arm-datafactory";

/** The real SDK, pointed at a stand-in. It sends no token and never repeats a request. */
export function sdkClient({
  endpoint,
  subscription,
}: {
  endpoint: string;
  subscription: string;
}): DataFactoryManagementClient {
  const client = new DataFactoryManagementClient({ getToken: async () => null }, subscription, {
    endpoint,
    allowInsecureConnection: true,
    retryOptions: { maxRetries: 0 },
  });
  client.pipeline.removePolicy({ name: "bearerTokenAuthenticationPolicy" });
  client.pipeline.removePolicy({ name: "proxyPolicy" });
  return client;
}
