// Secrets that can be told only by where they stand: in a URL, a header, a command line or a sentence.
import { remembered } from "../../system/remembered.ts";
import { PLACEHOLDER_MARK, type Span } from "./spans.ts";
import { isDefaultPassword, isReference, isStandIn, looksLikePassword, looksRandom } from "./values.ts";

interface Context {
  /** Every match holds one of these, in lower case. Most texts have none, and compiling a pattern takes time. */
  readonly hints: string;
  /** The one group that takes part in a match is the secret. */
  readonly pattern: string;
  /** As the options of a program do. */
  readonly mindsCase?: boolean;
  readonly label?: string;
  /** Which values are secrets even in code or documentation. Without it, the place proves too little there. */
  readonly isLive?: (value: string) => boolean;
}

const VALUE = String.raw`(?:"([^"\n]{1,2000})"|'([^'\n]{1,2000})'|([^\s"'\`&;|]{1,2000}))`;
const PASSWORD_WORD = "(?:password|passwd|passphrase|pass)";
const KEY_WORD = "(?:secret|token|credentials?|(?:api|access|secret|private)[_-]?key)";
const SECRET_WORD = `(?:${PASSWORD_WORD}|${KEY_WORD})`;
const SECRET_HINTS = "pass secret token credential key";

/**
 * A program's name and the words that follow it, up to an option. They may go on over escaped line ends. The value of
 * another program's option, as in `--name mysql`, is no program.
 */
const before = (programs: string): string =>
  String.raw`\b(?:${programs})(?<!--[\w-]{1,30}[ =]\w{1,30})(?: (?:[^\n|;&]|(?<=\\)\n){0,400}?)?[ \t]`;

/** `name:password`, where only the password is taken. A quote around both lets it hold anything. */
const LOGIN = String.raw`(?:"[^\s:"]{0,200}:([^"\n]{1,500})"|'[^\s:']{0,200}:([^'\n]{1,500})'|[^\s:"']{0,200}:([^\s"'\`]{1,500}))`;

/** A place for a value to be filled in, or an optional part of a usage line. */
const isTemplate = (value: string): boolean =>
  /\$[{(]|^\$\w+$|^[{<[]|[{<[][A-Za-z_][\w .:-]+[}>\]]/.test(value) || (/[{}<>[\]]/.test(value) && !/\d/.test(value));

const PORTS = /^[\d.]+(?::\d+){1,2}$/;

/** Documentation and tests are full of logins such as `user:mypassword`. */
function isRealPassword(value: string): boolean {
  if (value.length < 6 || isStandIn(value) || isDefaultPassword(value) || isTemplate(value) || PORTS.test(value))
    return false;
  const isSample = /^[a-z_.-]{0,20}(?:pass|pwd|secret|token|key|test|user|foo|bar)[a-z_.-]{0,20}\d{0,4}!?$/i.test(
    value,
  );
  return looksRandom(value) || !(isSample || /^[A-Z_]+$/.test(value));
}

/** Where prose may follow as well as a value, words prove nothing. */
const isNoWord = (value: string): boolean => isRealPassword(value) && /\d/.test(value) && !/[\s(]/.test(value);
/** Where a thing's name may follow, such as `stripe-prod-2024` or `id=npmrc2`, those prove nothing either. */
const isNoName = (value: string): boolean =>
  isNoWord(value) && (looksRandom(value) || !/^[a-z]+(?:-[a-z]*\d*)+$|^[a-z]+=\w/.test(value));
const isGenerated = (value: string): boolean => looksLikePassword(value) && isNoWord(value);

/** What an Authorization header carries: a login in base64, or a token. A JWT is judged by what it says. */
function isRealCredential(value: string): boolean {
  const password = /^[ -9;-~]*:([ -~]+)$/.exec(Buffer.from(value, "base64").toString("latin1"))?.[1];
  return password ? isRealPassword(password) : looksRandom(value) && !isStandIn(value) && !value.startsWith("eyJ");
}

/** The value of one option of some programs. */
const option = (programs: string, flag: string): Context => ({
  hints: programs,
  pattern: `${before(`${programs.replaceAll(" ", "\\w{0,10}|")}\\w{0,10}`)}${flag}(?!-)${VALUE}`,
  mindsCase: true,
  isLive: isRealPassword,
});

/** The value of any program's long option or setting, whose name ends in a word. */
const setting = (word: string): string =>
  String.raw`(?:--(?:[a-z]{1,20}-){0,3}|\bset [\w./:-]{0,80}?)${word}(?:=|[ \t]{1,9})(?!-)${VALUE}`;

const CONTEXTS: readonly Context[] = [
  // postgres://app:…@host
  {
    hints: "://",
    pattern: String.raw`://[^\s:/@]{0,200}:([^\s/"'\`]{1,500})@`,
    isLive: (value) => isRealPassword(value) && !/^[a-z_-]{1,15}$/.test(value),
  },
  // curl -su name:…, http --auth name:…
  {
    hints: "curl http",
    pattern: `${before("curl(?:\\.exe)?|https?")}(?:-[a-zA-Z]{0,8}[uUa] ?|--(?:proxy-user|user|auth)[ =])(?!\\w+://)${LOGIN}`,
    mindsCase: true,
    isLive: isRealPassword,
  },
  {
    hints: "-u",
    pattern: String.raw`\s(?:-u|--user)[ =]?["']?[^\s:"']{0,200}:(?!\d{1,5}\s)([^\s"']{1,500})`,
    mindsCase: true,
  },
  option("mysql mariadb 7z", "-p"),
  option("sshpass mongo", "-p ?"),
  { ...option("login", "-p ?"), isLive: isNoName },
  option("redis-cli", "-a "),
  option("ldap", "-w "),
  option("sqlcmd zip unzip", "-P "),
  option("keytool jarsigner", "-(?:store|key)pass "),
  option("openssl", "-pass\\w{0,3} pass:"),
  {
    hints: "smbclient",
    pattern: `${before("smbclient")}-U ?["']?[^\\s%]{1,200}%([^\\s"']{1,500})`,
    mindsCase: true,
    isLive: isRealPassword,
  },
  // --db-password …, aws configure set aws_secret_access_key …
  { hints: "pass", pattern: setting(PASSWORD_WORD), isLive: isNoWord },
  { hints: SECRET_HINTS, pattern: setting(KEY_WORD), isLive: isNoName },
  // PGPASSWORD=… psql
  {
    hints: "pgpassword= mysql_pwd= sshpass=",
    pattern: String.raw`\b(?:PGPASSWORD|MYSQL_PWD|SSHPASS)=${VALUE}`,
    isLive: isRealPassword,
  },
  // Server=db;Password=…
  {
    hints: "password= pwd= key=",
    pattern: String.raw`[\w=];\s?(?:password|pwd|accountkey|sharedaccesskey)=([^\s;"']{1,500})`,
    isLive: isNoWord,
  },
  {
    hints: "_authtoken=",
    pattern: String.raw`_authToken=["']?([\w+/=.-]{16,500})`,
    label: "npm-token",
    isLive: isGenerated,
  },
  {
    hints: "access_key accesskey",
    pattern: String.raw`secret_?access_?key["'\s:=>]{1,20}([a-z0-9/+]{40})`,
    label: "aws-token",
    isLive: (value) => looksRandom(value.replaceAll("/", "")) && !isStandIn(value),
  },
  {
    hints: "authorization api-key",
    pattern: String.raw`(?:authorization|api-key)["']?:[ \t]{0,9}["']?(?:(?:bearer|basic|token) )?([\w.~+/=-]{16,4000})`,
    label: "token",
    isLive: isRealCredential,
  },
  {
    hints: `${SECRET_HINTS} _pwd _auth sig`,
    pattern: String.raw`(?<!\ba )(?:${SECRET_WORD}|_key|_pwd|_auth|[?&](?:key|sig|signature))\\?["']?[ \t]{0,9}[=:][ \t]{0,9}\\?${VALUE}`,
  },
  {
    hints: "authorization cookie",
    pattern: String.raw`(?:authorization|cookie)["']?:[ \t]{0,9}["']?(?:(?:bearer|basic|token) )?([^"'\n]{1,4000})`,
  },
  { hints: "bearer", pattern: String.raw`\bbearer ([\w.~+/=-]{16,4000})` },
  { hints: "identified password", pattern: String.raw`\b(?:identified by|password) '([^'\n]{1,500})'` },
  { hints: "pass", pattern: String.raw`\b(?:password|passphrase) is:? (\S{1,500})` },
  // The token for the staging API is …
  {
    hints: SECRET_HINTS,
    pattern: String.raw`\b(?:${SECRET_WORD}|api key)(?: (?:for|to|of)(?: [\w.-]{1,30}){1,4})? is:? ((?=\S{0,500}\d)\S{6,500})`,
  },
  {
    hints: "密 口令 令牌",
    pattern: "(?:密码|密碼|口令|密钥|令牌) ?(?:是|为|改成|改为|[:：=])[:： ]{0,3}([!-~]{4,500})",
  },
  { hints: "eyj", pattern: String.raw`(?<![\w-])(eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{8,2000})` },
];

const ignoringCase = remembered(Infinity, (source) => new RegExp(source, "dgi"));
const mindingCase = remembered(Infinity, (source) => new RegExp(source, "dg"));

function findIn(text: string, accepts: (context: Context) => ((value: string) => boolean) | undefined): Span[] {
  const lower = text.toLowerCase();
  return CONTEXTS.flatMap((context) => {
    const { hints, pattern, mindsCase, label = "password" } = context;
    const isWanted = accepts(context);
    if (!isWanted || !hints.split(" ").some((hint) => lower.includes(hint))) return [];
    const matches = text.matchAll((mindsCase ? mindingCase : ignoringCase)(pattern));
    return [...matches].flatMap((match) => {
      const [start, end] = match.indices?.slice(1).find(Boolean) ?? [0, 0];
      const value = text.slice(start, end);
      return !value.startsWith(PLACEHOLDER_MARK) && isWanted(value) ? { start, end, label } : [];
    });
  });
}

/** The passwords that are sure enough to be hidden in any text. */
export const findPasswords = (text: string): Span[] => findIn(text, ({ isLive }) => isLive);

/** Whatever stands where a secret usually does. This hides harmless text too, so it is not for source code. */
export function findByContext(text: string): Span[] {
  // Punctuation alone is none, as in "Unexpected token: '}'".
  const isValue = (value: string): boolean => /[\p{L}\p{N}]/u.test(value) && !isReference(value);
  return findIn(text, () => isValue).map(({ start, end }) => ({ start, end }));
}

/** Long generated words. Hashes and UUIDs are spared, because they have letters of only one case. */
export function findGenerated(text: string): Span[] {
  return [...text.matchAll(/[\w+-]{24,4096}/g)].flatMap(({ 0: word, index }) => {
    const isMixed = (word.match(/[a-z][A-Z]|[A-Z][a-z]/g)?.length ?? 0) >= 3;
    return isMixed && looksRandom(word) ? { start: index, end: index + word.length } : [];
  });
}
