// The formats in which vendors issue their tokens. Each repeats within bounds, which keeps a search linear in the text.

/** A token that says who issued it, and so is safe to hide in any text. */
export interface Shape {
  readonly label: string;
  /** Every match holds one of these, so a text that has none is not searched. */
  readonly hints: readonly string[];
  readonly pattern: string;
}

/** A token that begins with one of the `prefixes`, which are separated by spaces. */
const starts = (label: string, prefixes: string, rest: string): Shape => ({
  label,
  hints: prefixes.split(" "),
  pattern: `(?:${prefixes.replaceAll(".", "\\.").replaceAll(" ", "|")})${rest}`,
});

const holds = (label: string, hint: string, pattern: string): Shape => ({ label, hints: [hint], pattern });

const of =
  (characters: string) =>
  (min: number, max = Math.max(255, min * 4)): string =>
    `[${characters}]{${min},${max}}`;

const alnum = of("A-Za-z0-9");
const upper = of("A-Z0-9");
const digits = of("0-9");
const hex = of("A-Fa-f0-9");
const urlSafe = of("\\w-");
const dotted = (min: number, max?: number): string => `${of("\\w.=-")(min - 1, max)}[\\w=-]`;
const base64 = (min: number, max = 2000): string => `${of("A-Za-z0-9+/")(min, max)}={0,3}`;
const UUID = `${alnum(8, 8)}(?:-${alnum(4, 4)}){3}-${alnum(12, 12)}`;

/** For a prefix of plain letters, which encoded data may hold by chance: the token must end where its format does. */
const END = "(?![A-Za-z0-9+/])";

const SOURCE_AND_PACKAGES = [
  starts("github-token", "ghp_ gho_ ghu_ ghs_ ghr_", alnum(36)),
  starts("github-token", "github_pat_", "\\w{60,255}"),
  starts("gitlab-token", "glpat- gldt- glrt- glrtr- glptt- glcbt- glft- glffct- glimt-", dotted(20, 320)),
  starts("gitlab-token", "glagent- gloas- glsoat- glwt- GR1348941 _gitlab_session=", urlSafe(20)),
  starts("atlassian-token", "ATATT3 ATCTT3", `${urlSafe(100)}(?:=${upper(8, 8)})?`),
  starts("bitbucket-token", "ATBB BBDC-", alnum(32) + END),
  starts("sourcegraph-token", "sgp_ slk_", `(?:local_|${hex(16, 16)}_)?${alnum(40)}`),
  starts("npm-token", "npm_", alnum(36, 64)),
  starts("pypi-token", "pypi-AgE", urlSafe(50, 1000)),
  starts("rubygems-key", "rubygems_", alnum(42)),
  starts("crates-token", "cio", alnum(32, 32) + END),
  starts("nuget-key", "oy2", `[a-z0-9]{43}${END}`),
  starts("clojars-token", "CLOJARS_", alnum(60)),
  starts("docker-token", "dckr_pat_ dckr_oat_", urlSafe(27)),
  starts("artifactory-token", "AKCp cmVmd", alnum(59, 75) + END),
  starts("circleci-token", "CCIPAT_ CCIPRJ_", `${alnum(20, 24)}_${alnum(40)}`),
  starts("buildkite-token", "bkua_ bkaa_ bkct_", alnum(40)),
  starts("sonar-token", "squ_ sqp_ sqa_ sqco_", alnum(40)),
  starts("harness-key", "pat. sat.", `${urlSafe(22, 22)}\\.${alnum(24, 24)}\\.${alnum(20)}`),
  starts("octopus-key", "API-", upper(26, 32) + END),
  starts("postman-key", "PMAK-", `${alnum(24, 24)}-${alnum(34)}`),
  starts("readme-key", "rdme_", alnum(70)),
  starts("dependency-track-key", "odt_", `(?:${alnum(8, 8)}_)?${alnum(32)}`),
  starts("stackhawk-key", "hawk.", `${urlSafe(20, 20)}\\.${urlSafe(20, 20)}`),
  starts("ionic-token", "ion_", alnum(42)),
];

const MODELS = [
  starts("anthropic-key", "sk-ant-", `[a-z]{3,5}\\d{2,4}-${urlSafe(32)}`),
  starts("api-key", "sk-proj- sk-svcacct- sk-admin- sk-or-v1- sk-lf-", urlSafe(32)),
  starts("api-key", "sk- sk_", alnum(32)),
  starts("api-key", "gsk_ xai- pplx- csk- pcsk_", "\\w{48,255}"),
  starts("huggingface-token", "hf_ api_org_", alnum(34, 64)),
  starts("replicate-token", "r8_", urlSafe(37, 40)),
  starts("nvidia-key", "nvapi-", urlSafe(60)),
  starts("langsmith-key", "lsv2_pt_ lsv2_sk_", `${hex(32, 32)}_${hex(10)}`),
  starts("tavily-key", "tvly- tvly-dev- tvly-prod-", alnum(32)),
  starts("voiceflow-key", "VF.", `(?:DM\\.|WS\\.)?${hex(24, 24)}\\.${alnum(16)}`),
];

const CLOUDS = [
  starts("aws-key-id", "AKIA ASIA ABIA ACCA", upper(16, 16) + END),
  starts("aws-key-id", "A3T", upper(17, 17) + END),
  starts("bedrock-key", "ABSK", base64(109, 269) + END),
  starts("bedrock-key", "bedrock-api-key-", base64(28, 4000)),
  starts("google-key", "AIza", urlSafe(35, 35)),
  starts("google-key", "GOCSPX-", urlSafe(28, 28)),
  starts("google-key", "ya29.", dotted(40, 2000)),
  starts("google-key", "1//0", urlSafe(60)),
  holds("azure-secret", "Q~", "[\\w~.]{3}\\dQ~[\\w~.-]{31,34}"),
  holds("azure-key", "JQQJ9", `${alnum(52, 52)}JQQJ9${alnum(19, 31)}`),
  starts("alibaba-key-id", "LTAI", alnum(17, 21) + END),
  starts("tencent-key-id", "AKID", alnum(32, 32) + END),
  starts("digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", hex(64)),
  starts("cloudflare-key", "v1.0-", `${hex(24, 24)}-${hex(146)}`),
  starts("cloudflare-key", "cfut_ cfat_ cfk_", alnum(40)),
  starts("heroku-key", "HRKU-", urlSafe(36)),
  starts("fly-token", "fo1_", urlSafe(43)),
  starts("fly-token", "fm1a_ fm1r_ fm2_", base64(100)),
  starts("vercel-token", "vcp_ vci_ vca_ vcr_ vck_", alnum(20)),
  starts("netlify-token", "nfp_ nfc_", alnum(36)),
  starts("render-key", "rnd_", alnum(28)),
  starts("scalingo-token", "tk-us-", urlSafe(48)),
  starts("openshift-token", "sha256~", urlSafe(43, 43)),
  holds("terraform-token", ".atlasv1.", `${alnum(14, 14)}\\.atlasv1\\.[\\w=-]{60,100}`),
  starts("pulumi-token", "pul-", hex(40)),
  starts("infracost-key", "ico-", alnum(32)),
  starts("tailscale-key", "tskey-", urlSafe(20)),
  starts("settlemint-token", "sm_pat_ sm_aat_ sm_sat_", alnum(16)),
];

const DATA_AND_MONITORING = [
  starts("supabase-key", "sbp_ sbp_oauth_", hex(40)),
  starts("supabase-key", "sb_secret_", urlSafe(30)),
  starts("planetscale-token", "pscale_tkn_ pscale_pw_ pscale_oauth_", dotted(32)),
  starts("neon-key", "napi_", alnum(60)),
  starts("mongodb-key", "mdb_sa_sk_", urlSafe(40)),
  starts("databricks-token", "dapi", `${hex(32, 64)}(?:-\\d)?`),
  starts("clickhouse-key", "4b1d", alnum(38, 38) + END),
  starts("prefect-key", "pnu_ pnb_", alnum(36)),
  starts("grafana-token", "glc_ eyJrIjoi", base64(32)),
  starts("grafana-token", "glsa_", `${alnum(32, 32)}_${hex(8)}`),
  starts("sentry-token", "sntrys_", `${base64(40)}_${base64(43)}`),
  starts("sentry-token", "sntryu_ sntrya_ sntryi_", hex(64)),
  starts("dynatrace-token", "dt0", `[a-z]\\d\\d\\.${alnum(8, 24)}\\.${alnum(64)}`),
  starts("new-relic-key", "NRAK- NRII- NRIQ- NRRA-", urlSafe(27)),
  starts("posthog-key", "phx_", alnum(40)),
  starts("fullstory-key", "na1. eu1.", base64(100)),
  starts("ubidots-token", "BBFF- BBUS-", alnum(30)),
  starts("adafruit-key", "aio_", alnum(28, 28) + END),
  holds("maxmind-key", "_mmk", `${alnum(6, 6)}_${alnum(29, 29)}_mmk`),
  starts("mapbox-token", "sk.eyJ", `${urlSafe(40)}\\.${urlSafe(20)}`),
];

const VAULTS = [
  starts("vault-token", "hvs. hvb. hvr.", urlSafe(24, 1000)),
  starts("doppler-token", "dp.pt. dp.ct. dp.st. dp.sa. dp.scim. dp.audit.", `(?:${urlSafe(2, 35)}\\.)?${alnum(40)}`),
  starts("1password-token", "ops_eyJ", base64(100)),
  starts("1password-key", "A3-", `${upper(6, 6)}-${upper(6, 6)}-?${upper(5, 5)}(?:-${upper(5, 5)}){3}`),
  starts("age-key", "AGE-SECRET-KEY-1", upper(58)),
  holds(
    "authress-key",
    ".acc",
    `(?:sc|ext|scauth|authress)_${alnum(5, 30)}\\.${alnum(4, 6)}\\.acc[\\w-]{11,33}\\.[\\w+/=-]{30,120}`,
  ),
  starts("pawl-inbox-token", "pawl_inbox_", hex(48, 48)),
];

const MONEY_AND_SHOPS = [
  starts("stripe-key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ ak_live_", alnum(10)),
  starts("stripe-key", "whsec_", alnum(32)),
  starts("square-token", "sq0atp- sq0csp-", urlSafe(22)),
  starts("square-token", "EAAA", `${urlSafe(22, 60)}(?![\\w+/=-])`),
  starts("flutterwave-key", "FLWSECK- FLWSECK_TEST-", `${alnum(12, 32)}(?:-X)?`),
  starts("shopify-token", "shpat_ shpca_ shppa_ shpss_", alnum(30)),
  starts("easypost-key", "EZAK EZTK", alnum(54, 54) + END),
  starts("shippo-token", "shippo_live_ shippo_test_", hex(40)),
  starts("flexport-token", "shltm_", urlSafe(40)),
  starts("duffel-token", "duffel_live_ duffel_test_", "[\\w=-]{43,255}"),
];

const MESSAGES_AND_OFFICES = [
  starts("slack-token", "xoxe.xoxb- xoxe.xoxp- xoxb- xoxp- xoxe- xoxo- xoxs- xoxc- xapp-", `\\d[A-Za-z0-9-]{12,255}`),
  starts("slack-token", "xoxa- xoxr-", "[A-Za-z0-9-]{13,255}"),
  starts("slack-webhook", "hooks.slack.com/", `(?:services|workflows|triggers)/${of("\\w+/-")(40)}`),
  starts("discord-webhook", "discord.com/ discordapp.com/", `api/webhooks/${digits(17, 20)}/${urlSafe(60)}`),
  holds("discord-token", ".", `[MNO][A-Za-z]${urlSafe(22, 26)}\\.${urlSafe(6, 6)}\\.${urlSafe(27, 38)}(?![\\w.-])`),
  starts("teams-webhook", "webhook.office.com/webhookb2/ outlook.office.com/webhook/", of("\\w@/-")(100, 400)),
  holds("telegram-token", ":AA", `(?:bot)?${digits(8, 10)}:AA${urlSafe(32, 33)}`),
  starts("sendgrid-key", "SG.", `(?=[\\w.=-]{66})${dotted(66, 72)}`),
  starts("brevo-key", "xkeysib- xsmtpsib-", `${hex(64, 64)}-${alnum(16)}`),
  starts("resend-key", "re_", `${alnum(8, 8)}_${alnum(24, 24)}${END}`),
  holds("mailchimp-key", "-us", `${hex(32, 32)}-us\\d\\d?${END}`),
  starts("twilio-key", "SK", hex(32, 32) + END),
  starts("facebook-token", "EAA", `[A-Z]${alnum(90, 600)}${END}`),
  holds("facebook-token", "|", `${digits(15, 16)}\\|${urlSafe(27, 40)}`),
  starts("notion-token", "ntn_ secret_", alnum(43, 50) + END),
  starts("linear-key", "lin_api_ lin_oauth_", alnum(40)),
  starts("airtable-token", "pat", `${alnum(14, 14)}\\.${hex(64)}`),
  starts("clickup-token", "pk_", `${digits(7, 9)}_${upper(32)}`),
  starts("hubspot-token", "pat-na1- pat-na2- pat-eu1-", UUID),
  starts("salesforce-token", "00D", `${alnum(12, 15)}!${dotted(80)}`),
  starts("zoho-token", "1000.", `${hex(32, 32)}\\.${hex(32, 32)}`),
  starts("typeform-token", "tfp_", "\\w{40,255}"),
  starts("contentful-token", "CFPAT-", urlSafe(43)),
  starts("figma-token", "figd_", urlSafe(40)),
  starts("adobe-secret", "p8e-", urlSafe(32, 32)),
  starts("frameio-token", "fio-u-", "[\\w=-]{64,255}"),
  starts("intra-secret", "s-s4t2ud- s-s4t2af-", hex(64)),
];

export const SHAPES: readonly Shape[] = [
  ...SOURCE_AND_PACKAGES,
  ...MODELS,
  ...CLOUDS,
  ...DATA_AND_MONITORING,
  ...VAULTS,
  ...MONEY_AND_SHOPS,
  ...MESSAGES_AND_OFFICES,
];
