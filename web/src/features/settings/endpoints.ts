import { api, body, type Schemas } from "../../api/client";
import { settings } from "../../api/settings";
import { useLoad } from "../../ui/async";
import { t } from "../../ui/i18n";

export type Endpoint = Schemas["Endpoint"];
export type Route = NonNullable<Schemas["TrialRequest"]["route"]> | "speech";

export const useProviders = () => useLoad(async () => (await body(api.GET("/api/providers"))).items);

export const providerName = ({ id, name }: Schemas["Provider"]): string => (id === "custom" ? t("Custom") : name);

export function savedEndpoints(): Endpoint[] {
  const llm = settings.value?.llm ?? {};
  return [llm, ...(llm.fallback ?? []), ...Object.values(llm.routes ?? {})];
}

/** Speech has no test, for want of a recording. */
export async function testEndpoint(endpoint: Endpoint, route?: Route): Promise<Schemas["Trial"] | undefined> {
  if (route !== "speech") return body(api.POST("/api/providers/test", { body: { ...endpoint, route } }));
}
