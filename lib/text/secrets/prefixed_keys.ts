import { isWordy } from "./grade.ts";
import { matches } from "./matches.ts";
import type { Secret } from "./secret.ts";

// A vendor's prefix, then the key: ghp_…, sk-ant-…, glpat-…. The search is for the sign between them.
const PREFIXED =
  /[-_.](?=[\w-]{12})(?<=(?<![A-Za-z\d])(sk-|[sr]k_(?:live|test)_|sk_(?=[A-Za-z\d]{32})|whsec_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt|cbt)-|gl(?:sa|c)_|x(?:ox[a-z]|app)-|ya29\.|GOCSPX-|npm_|hf_|gsk_|xai-|pplx-|r8_|nvapi-|tvly-|pcsk_|lsv2_|lin_api_|do[opr]_v1_|shp(?:at|ss|ca|pa)_|sbp_|sb_secret_|ntn_|dckr_pat_|pypi-|rubygems_|hv[sbr]\.|dp\.(?:st|pt)\.|sntry[su]_|tskey-|PMAK-|figd_|NRAK-|sq0(?:atp|csp)-|xkeysib-|pscale_|pul-|nfp_|sq[apu]_|phx_|SG\.(?=[\w-]{16,64}\.)|AGE-SECRET-KEY-))([\w-]+(?:\.[\w-]{16,}){0,4}=*)/g;

const SHAPES = [
  // Google's, Atlassian's and Databricks' keys
  /(?<![A-Za-z\d])A(?:Iza|TATT3|TBB)[\w=-]{28,}/g,
  /\bdapi[\da-f]{32}/g,
  // An AWS key id; a JSON Web Token; Mapbox's and Telegram's tokens
  /(?<![A-Za-z\d])(?:AKIA|ASIA(?=[A-Z]{0,15}\d))[A-Z\d]{16}(?![A-Za-z\d])/g,
  /(?<![A-Za-z\d])(?:sk\.)?eyJ[\w-]{8,400}\.(?:eyJ[\w-]{8,}(?:\.[\w-]+)?|[\w-]{20,}(?:\.[\w-]+)*)/g,
  /(?<!\d)\d{8,10}:AA[\w-]{30,}/g,
  // The address of a webhook is its key.
  /(?:hooks\.slack\.com\/(?:services|triggers)|discord(?:app)?\.com\/api\/webhooks)\/[\w/-]{20,}/g,
  // A private key without its armour (OpenSSH, PKCS #1, PKCS #8), or with it and in base64 once more
  /(?:b3BlbnNzaC1rZXktdjE|MII[\w+/]{3}IBA(?:AK|DAN)|LS0tLS1CRUdJTi\w{0,16}(?:BQUklWQVRF|UFJJVkFURS|FBSSVZBVEU))[\w+/]{20,}(?:\s{1,16}[\w+/]{40,}){0,200}=*/g,
  // A password's hash: $6$salt$…, $2b$12$…, $argon2id$…
  /\$(?:[156y]|2[aby]|apr1|argon2id?)\$[\w./$=,+]{28,}/g,
];

/** `sk-learn-migration-notes` and `npm_config_registry` only start like keys. */
function isKey({ 1: prefix = "", 2: body = "" }: RegExpExecArray): boolean {
  if (/^(?:sk-(?:ant-api|proj-)|[sr]k_(?:live|test)|gh._|glpat|xox.-\d)/.test(prefix + body)) return true;
  return body.length >= 16 &&
    (body.match(/[A-Za-z\d]{10,}/g) ?? []).some((run) =>
      /\D/.test(run) && (run.length >= 20 && /\d/.test(run) || !isWordy(run))
    );
}

/** Keys that their prefix or shape gives away, wherever they stand. */
export function prefixedKeys(text: string): Secret[] {
  const prefixed = matches(PREFIXED, text).filter(isKey)
    .map(({ 0: rest, 1: prefix = "", index }) => ({
      start: index + 1 - prefix.length,
      end: index + rest.length,
    }));
  const shaped = matches(SHAPES, text)
    .map(({ 0: key, index }) => ({ start: index, end: index + key.length }));
  return [...prefixed, ...shaped].map((span) => ({ ...span, sure: true }));
}
