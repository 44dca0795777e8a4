import { remembered } from "../../system/remembered.ts";
import { wordSet } from "../../system/values.ts";

/**
 * What a file's name and place say about it.
 * - `store`: made to hold secrets, so any content counts.
 * - `key`: a private key, unless the content turns out to be public.
 * - `dotenv`: variables, which may all be harmless.
 * - `data`: values that are all secret, unless the file only describes secrets or is encrypted.
 * - `settings`: as often without a credential as with one.
 */
export type Nature = "store" | "key" | "dotenv" | "data" | "settings";

type Test = (text: string) => boolean;

/**
 * Tries a pattern only on text that holds one of the `hints`, which are separated by spaces; every match must hold one.
 * A pattern is compiled on first use, and compiling all of them would take a cold call several milliseconds.
 */
function hinted(hints: string, pattern: RegExp): Test {
  const parts = hints.split(" ");
  return (text) => parts.some((part) => text.includes(part)) && pattern.test(text);
}

function anyOf(...tests: Test[]): Test {
  return (text) => tests.some((test) => test(text));
}

const SOURCE = wordSet(`
  js jsx mjs cjs ts tsx mts cts map vue svelte astro py pyi pyc rb erb go rs java kt kts scala groovy clj cs fs vb c h cc
  cpp hpp m mm swift dart php pl pm lua ex exs erl hs ml zig nim r jl sh bash zsh fish ps1 psm1 bat cmd sql tf nix proto
  graphql html css scss md mdx rst adoc tex snap lock png jpg jpeg gif svg webp ico`);

/** Public halves, and secrets that are encrypted so that they can be committed. */
const HARMLESS = wordSet("pub crt cer csr crl sig enc encrypted age gpg sops vault");

const TEMPLATE_WORDS = wordSet(
  "example examples sample samples template templates tmpl tpl dist defaults schema skel stub j2 jinja jinja2",
);
const DOTENV = hinted(
  "env .vars .secret",
  /^\.env(?:$|[._-])|\.env$|^\.(?:flaskenv|dev\.vars|secrets?|renviron)(?:$|\.)|^env\.(?:local|prod\w*)$/,
);
const KEY = hinted(
  "id_ key rsa ed25519 ecdsa .pem .p8 .pk8 .ppk .priv .jwk",
  /^(?:id_(?:rsa|dsa|ecdsa|ed25519)|ssh_host_\w+_key$|deploy[_-]key$)|[._-](?:rsa|ed25519|ecdsa)$|\.(?:pem|key|p8|pk8|ppk|priv|jwk)$/,
);

const STORE_EXTENSIONS = wordSet(
  "p12 pfx pkcs12 jks jceks bks keystore keytab kdbx kdb keychain keychain-db keyring psafe3 tfstate publishsettings",
);

const STORE_NAMES = wordSet(`
  .netrc _netrc .authinfo .pgpass pgpass.conf .mylogin.cnf .git-credentials .htpasswd .vault-token .vault_pass .vault-pass
  .vault_password .vault_pass.txt .s3cfg .passwd-s3fs .boto .erlang.cookie .smbcredentials .dockercfg .credentials.json
  .env.keys .env.me credentials.tfrc.json application_default_credentials.json secring.gpg wallet.dat
  terraform.tfstate.backup logins.json key3.db key4.db cookies.sqlite`);

const SETTINGS_NAMES = wordSet(`
  .npmrc .yarnrc .yarnrc.yml .pypirc .terraformrc terraform.rc .my.cnf .pg_service.conf .databrickscfg .sentryclirc
  .wakatime.cfg .msmtprc .fetchmailrc .bunfig.toml rclone.conf auth.json auth.toml token.json tokens.json kubeconfig
  key.properties keystore.properties local.settings.json nuget.config`);

const SETTINGS = anyOf(
  hinted(".tfvars kubeconfig .ovpn", /\.(?:tfvars|tfvars\.json|kubeconfig|ovpn)$|^kubeconfig[._-]/),
  hinted(
    "secret cred password key",
    /(?:^|[._-])(?:secrets?|credentials?|creds|passwords?|api[_-]?keys?)(?:[._-][\w.-]{1,40})?\.(?:json|ya?ml|toml|ini|cfg|conf|properties|xml)$/,
  ),
  hinted(
    "account adminsdk key -",
    /(?:service[_-]?account|adminsdk|^sa[_-]key|^gcp[_-]key|^key\.|^keyfile|-[0-9a-f]{12}\.)[\w.-]{0,80}json$/,
  ),
);

const BARE_SECRET = hinted(
  "credentials secret password token key",
  /^\.?(?:[\w-]{1,40}[._-])?(?:credentials|secrets?|passwords?|token|api[_-]?key|access[_-]?keys?)\.(?:txt|csv)$|^\.(?:[\w-]{1,40}[_-])?(?:token|password|credentials|api[_-]?key)$|\.(?:secret|token)$/,
);

/** Files below the home folder that hold credentials, and are small and common enough to read for their values. */
export const HOME_FILES: readonly string[] = [
  ".aws/credentials",
  ".netrc",
  ".pgpass",
  ".git-credentials",
  ".vault-token",
  ".config/git/credentials",
  ".cargo/credentials.toml",
  ".gem/credentials",
  ".cache/huggingface/token",
  ".terraform.d/credentials.tfrc.json",
  ".config/gcloud/application_default_credentials.json",
  ".claude/.credentials.json",
  ".codex/auth.json",
  ".gemini/oauth_creds.json",
  ".pi/agent/auth.json",
  ".local/share/opencode/auth.json",
  ".npmrc",
  ".pypirc",
  ".docker/config.json",
  ".kube/config",
  ".config/gh/hosts.yml",
  ".nuget/NuGet/NuGet.Config",
  ".config/NuGet/NuGet.Config",
  "AppData/Roaming/NuGet/NuGet.Config",
  ".m2/settings.xml",
  ".gradle/gradle.properties",
  ".my.cnf",
  ".yarnrc.yml",
  ".env",
  ".secrets",
];

/** Files below the home folder that stay readable, and in which people put a secret among much else. */
export const MIXED_HOME_FILES: readonly string[] = [
  ...wordSet(`
    .profile .bashrc .bash_profile .bash_login .bash_aliases .zshrc .zshenv .zprofile .zlogin .zshrc.local .bashrc.local
    .exports .extra .localrc .envrc .cshrc .tcshrc .kshrc .config/zsh/.zshrc .config/zsh/.zshenv .config/fish/config.fish
    .gitconfig .config/mise/config.toml Documents/PowerShell/Microsoft.PowerShell_profile.ps1
    .claude.json .claude/settings.json .claude/settings.local.json .mcp.json .codex/config.toml .gemini/settings.json
    .cursor/mcp.json .copilot/mcp-config.json .pi/agent/models.json .pi/agent/mcp.json .config/opencode/opencode.json
    .config/opencode/opencode.jsonc .codeium/windsurf/mcp_config.json .config/Code/User/mcp.json
    .config/Claude/claude_desktop_config.json`),
  "Library/Application Support/Claude/claude_desktop_config.json",
  "Library/Application Support/Code/User/mcp.json",
];

const MIXED_NAME = /[\\/](?:\.envrc(?:\.\w+)?|\.?mcp\.json|\.?mise(?:\.local)?\.toml|opencode\.jsonc?)$/;
const AGENT_SETTINGS = /[\\/]\.(?:claude|codex|gemini)[\\/](?:settings(?:\.local)?\.json|config\.toml)$/;

/** The same kind of file in a project. */
export const hasMixedName = (path: string): boolean => MIXED_NAME.test(path) || AGENT_SETTINGS.test(path);

const SAMPLE_FOLDER =
  /^_*(?:tests?|testing|test[_-]?data|e2e|specs?|fixtures?|mocks?|examples?|samples?|demos?|docs?|playground)_*$/i;
const SAMPLE_FILE = /(?:^|[._-])(?:test|spec|fixtures?|ci)(?:[._-]|$)/i;

/** Whether a path in a repository is where made-up secrets are kept: among tests, examples or documentation. */
export const isSamplePath = (fromRoot: string): boolean =>
  fromRoot.split(/[\\/]/).some((name, at, all) => (at < all.length - 1 ? SAMPLE_FOLDER : SAMPLE_FILE).test(name));

/** Folders below the home folder that a bounded walk of it must not miss. */
export const HOME_FOLDERS: readonly string[] = [".ssh", ".aws", ".azure", ".kube", ".gnupg", ".config/gcloud"];

export const SYSTEM_FILES: readonly string[] = ["/etc/shadow", "/etc/gshadow"];

const STORE_PLACES = anyOf(
  hinted("/.aws/", /\/\.aws\/(?:credentials|(?:sso|cli|login)\/cache\/)/),
  hinted("/gcloud/", /\/gcloud\/(?:credentials\.db|access_tokens\.db|legacy_credentials\/)/),
  hinted("/.azure/", /\/\.azure\/(?:accesstokens|msal_token_cache|service_principal_entries)/),
  hinted("/.gnupg/", /\/\.gnupg\/(?:private-keys-v1\.d|openpgp-revocs\.d)\//),
  hinted(
    "/keychains/ /keyrings/ /kwalletd/ /microsoft/",
    /\/(?:library\/keychains|\.local\/share\/(?:keyrings|kwalletd)|microsoft\/(?:credentials|protect|vault))\//,
  ),
  hinted(
    "/login /cookies /web",
    /\/(?:default|profile \d+|opera[\w ]*)\/(?:network\/)?(?:login data[\w -]*|cookies|web data)$/,
  ),
  hinted(
    "storage/",
    /\/(?:default|profile \d+|opera[\w ]*)\/(?:local|session) storage\/|\/storage\/default\/https?\+\+\+/,
  ),
  hinted("/credentials", /\/(?:\.cargo|\.gem|\.config\/git|\.local\/share\/gem|\.pulumi)\/credentials(?:\.\w+)?$/),
  hinted(
    "huggingface/ /sops/ /.kaggle/",
    /\/\.?huggingface\/(?:token|stored_tokens)$|\/sops\/age\/keys\.txt$|\/\.kaggle\/kaggle\.json$/,
  ),
  hinted(
    "auth",
    /\/(?:\.codex|opencode|\.pi\/agent|\.config\/cursor)\/auth\.json$|\/\.(?:gemini|qwen)\/[\w-]*oauth[\w-]*\.json$/,
  ),
  hinted("/github-copilot/", /\/github-copilot\/(?:hosts|apps)\.json$/),
  hinted(
    "/etc/",
    /^(?:\/private)?\/etc\/(?:g?shadow-?|master\.passwd|security\/opasswd|ppp\/\w+-secrets|ipsec\.secrets)$/,
  ),
  hinted(
    "/proc/ /run/",
    /^\/proc\/[^/]+\/(?:task\/[^/]+\/)?environ$|^(?:\/var)?\/run\/(?:secrets|credentials)\/(?!.*\/namespace$)./,
  ),
);

const SETTINGS_PLACES = anyOf(
  hinted(
    "/.aws/ /.azure/ /.kube/ /.oci/ /.config/",
    /\/(?:\.aws|\.azure|\.kube|\.oci|\.config\/gcloud|\.config\/doctl|\.config\/hcloud|\.config\/op)\/./,
  ),
  hinted(
    "/config.json /hosts.yml",
    /\/(?:\.docker|\.copilot|\.netlify|netlify|\.mc|helm\/registry)\/config\.json$|\/(?:gh|github cli)\/hosts\.yml$/,
  ),
  hinted(
    "/glab-cli/ /.fly/ /.circleci/ /.doppler/ /ngrok/ /stripe/ /.wrangler/",
    /\/(?:glab-cli|\.fly|\.circleci|\.doppler|ngrok|\.config\/stripe|\.wrangler\/config)\/[\w.]+\.(?:ya?ml|toml)$/,
  ),
  hinted(
    "/.m2/ /.gradle/ /.bundle/ /.config/hub",
    /\/(?:\.m2\/settings(?:-security)?\.xml|\.gradle\/gradle\.properties|\.bundle\/config|\.config\/hub)$/,
  ),
  hinted(
    "/.dbt/ /.snowflake/ /configstore/",
    /\/(?:\.dbt\/profiles\.yml|\.snowflake\/\w+\.toml|configstore\/firebase-tools\.json)$/,
  ),
);

/** Matched against the whole path in lower case. The first that matches decides; `undefined` clears the file. */
const PLACES: readonly (readonly [Test, Nature | undefined])[] = [
  [hinted("/.ssh/", /\/\.ssh\/(?:config|known_hosts|authorized_keys|allowed_signers|rc$|conf\.d\/)/), undefined],
  [hinted("/.ssh/", /\/\.ssh\/./), "key"],
  [STORE_PLACES, "store"],
  [hinted("/etc/", /^\/etc\/(?:ssl|pki\/tls)\/private\/./), "key"],
  [
    hinted(
      "/etc/",
      /^\/etc\/(?:wireguard\/.|networkmanager\/system-connections\/.|kubernetes\/[\w-]+\.conf$|rancher\/k3s\/k3s\.yaml$|mysql\/debian\.cnf$)/,
    ),
    "settings",
  ],
  [
    hinted(
      "/.kube/ /gcloud/ /.azure/",
      /\/\.kube\/(?:cache|http-cache)\/|\/gcloud\/logs\/|\/\.azure\/(?:logs|commands|cliextensions)\//,
    ),
    undefined,
  ],
  [SETTINGS_PLACES, "settings"],
];

/** Where the table above applies. */
const MAY_BE_IN_PLACE =
  /\/\.|^\/(?:etc|proc|run|var|private)\/|\/(?:library|appdata|microsoft|gcloud)\/|(?:data|cookies)[\w -]*$/;

const DEPENDENCIES = ["/node_modules/", "/site-packages/", "/dist-packages/", "/.cargo/registry/", "/pkg/mod/"];
const BACKUP_ENDINGS = [".bak", ".backup", ".old", ".orig", ".save", "~"];
const WORDS_ABOUT_SECRETS = /\/(?:locales?|i18n|l10n|lang|translations|messages|\.github\/workflows)\//;
const DATA = hinted(
  "secret credentials passwords",
  /^\.?(?:secrets?|credentials|passwords)(?:\.(?:local|dev\w*|prod\w*|staging))?\.(?:json|ya?ml|toml|ini)$/,
);
const SECRETS_FOLDER = hinted("secret credentials", /\/\.?(?:secrets?|credentials)\/(?:[^/]+\/)?[^/]+$/);
const STRUCTURED = wordSet("json yaml yml toml ini cfg conf properties xml");
const FOLDER_FURNITURE =
  /^(?:\.git\w+|\.keep|\.ds_store|readme.*|license.*|makefile|dockerfile|build(?:\.bazel)?|owners|go\.(?:mod|sum)|py\.typed|(?:package|tsconfig)\.json)$/;

/** Whether a file's name marks it as a stand-in for the real one, such as `.env.example`. */
export const isTemplateName = (name: string): boolean =>
  name
    .toLowerCase()
    .split(/[._-]/)
    .some((word) => TEMPLATE_WORDS.has(word));

/** Takes a path from any system, relative or not. Case is ignored, as macOS and Windows ignore it. */
export const natureOf = (path: string): Nature | undefined => (isPlainSource(path) ? undefined : lookUpNature(path));

/** Settles most of a project's files at a glance. */
function isPlainSource(path: string): boolean {
  const dot = path.lastIndexOf(".");
  return dot > 0 && !"/\\".includes(path.charAt(dot - 1)) && SOURCE.has(path.slice(dot + 1));
}

const lookUpNature = remembered(20_000, natureByName);

function natureByName(path: string): Nature | undefined {
  const slashed = path.toLowerCase().replaceAll("\\", "/");
  const whole = slashed.startsWith("/") ? slashed : `/./${slashed}`;
  const last = whole.slice(whole.lastIndexOf("/") + 1);
  // A backup is as secret as what it copies.
  const ending = BACKUP_ENDINGS.find((each) => last.endsWith(each) && last !== each);
  const name = ending ? last.slice(0, -ending.length) : last;
  const extension = name.lastIndexOf(".") > 0 ? name.slice(name.lastIndexOf(".") + 1) : "";
  if (name.length > 255 || SOURCE.has(extension) || DEPENDENCIES.some((folder) => whole.includes(folder)))
    return undefined;
  if (STORE_NAMES.has(name)) return "store";
  if (HARMLESS.has(extension)) return undefined;

  const place = PLACES.find(([matches]) => matches(whole));
  if (place && MAY_BE_IN_PLACE.test(whole)) return place[1];
  if (isTemplateName(name)) return undefined;
  if (name === ".env" || DOTENV(name)) return "dotenv";
  if (KEY(name)) return "key";
  if (STORE_EXTENSIONS.has(extension) || BARE_SECRET(name)) return "store";
  const nature = natureByWords(whole, name, extension);
  return nature && WORDS_ABOUT_SECRETS.test(whole) ? undefined : nature;
}

function natureByWords(whole: string, name: string, extension: string): Nature | undefined {
  if (DATA(name)) return "data";
  if (SETTINGS_NAMES.has(name) || SETTINGS(name)) return "settings";
  if (!SECRETS_FOLDER(whole) || FOLDER_FURNITURE.test(name)) return undefined;
  return STRUCTURED.has(extension) ? "data" : "store";
}

/** Whether a path that cannot be looked at, such as one on another machine, is likely to hold a secret. */
export const hasSecretName = (path: string): boolean => natureOf(path) !== undefined;
