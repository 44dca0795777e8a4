/** How one language spells its tests. Patterns run on code whose comments and strings have been blanked. */
export interface Language {
  /** Comments and strings. */
  readonly inert: RegExp;
  /** The start of a test or a group of them, with any decorators. The groups are `name`, `suite` and `modifiers`. */
  readonly declaration: RegExp;
  /** What closes a declaration: the last of its calls' brackets, its braces, or a line that is indented less. */
  readonly extent: "call" | "braces" | "indentation";
  readonly assertion: RegExp;
  /** An assertion that cannot fail. */
  readonly vacuous: RegExp;
  readonly skip: RegExp;
  /** May keep a test from running or from failing. A new test is free to have it. It is not read as a `skip`. */
  readonly condition?: RegExp;
  /** The opening of a function, up to its brace. A `return` leaves only the innermost. */
  readonly closure?: RegExp;
  /** The header of a block that never runs, or whose failures are thrown away. */
  readonly muted?: RegExp;
  /** The header of a block whose failures go to a handler, and a handler that throws them away. */
  readonly caught?: { readonly header: RegExp; readonly dropped: RegExp };
  /** Puts the file's own code in place of an assertion library. */
  readonly stub?: RegExp;
  readonly focus?: RegExp;
  /** Ends the run with success before a file's tests have had their say. */
  readonly exit?: RegExp;
}

const SLASH_COMMENTS = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`;
const quoted = (quote: string): string => String.raw`${quote}(?:[^${quote}\\\n]|\\.)*${quote}`;
const anyOf = (...sources: string[]): RegExp => new RegExp(sources.join("|"), "g");

const NEVER = /\bif\s*\((?:false|0)\)\s*(?=\{)/g;
const TRY_CATCH = {
  header: /\btry\s*(?=\{)/g,
  dropped:
    /^\s*catch\s*(?:\((?:\w+|(?:Assertion\w*|Throwable)[^()]*|\w+: *\w+)\)\s*)?\{\s*(?:console\.\w+\(.*\);?\s*)?\}/,
};

const javascript: Language = {
  inert: anyOf(
    SLASH_COMMENTS,
    quoted('"'),
    quoted("'"),
    "`(?:[^`\\\\]|\\\\[^])*`",
    String.raw`\/(?<=[(,=:] ?\/)(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,80}\]){1,200}\/`,
  ),
  declaration:
    /(?<![\w$.])(?:[xf]?(?:it|test|specify)|t\.test|(?<suite>[xf]?(?:describe|context|suite)))(?<modifiers>(?:\s*\.\w+)*)\s*(?=[(`])/g,
  extent: "call",
  assertion:
    /(?<![\w$])(?:(?:expect|assert|check|verify)\w*(?:\.\w+)*\s*[(<]|t\.(?:is|not|true|false|ok|throws\w*|\w*[eE]qual\w*)\(|should\b)|(?<![\w$.])(?:\w*[sS]trictEqual|deepEqual|equal|ok|throws|rejects)\(/g,
  vacuous:
    /(?:expect|assert(?:\.\w+)*)\(\s*(?:true|1)\s*(?:,\s*(?:true|1)\s*)?\)|(?:expect|assert\.\w+)\(([\w.]+)(?:, ?|\)\.to(?:Be|Equal)\()\1\)/g,
  skip: /^x|^[\w.\s]*\.(?:skip|skipIf|runIf|todo|fixme|fails|failing|fail)\b|^[\w.]+\([^,{]*,\s*\{[^{}]*\b(?:skip|todo)\s*:(?!\s*false)[^{}]*\}\s*,|\b(?:t|ctx|context|this|test)\.(?:skip|todo|fixme)\(/,
  condition:
    /^[\w.\s]{0,80}\.(?:skipIf|runIf)\b|\bskip\s*:\s*(?:!|process\.)|\bif ?\(.{1,200}\)\s*(?:\{\s*)?(?:return )?\w+\.skip\(/g,
  closure: /(?:=>|\bfunction\b[^{}]{0,200}|\b(?!if|for|while|switch|catch)\w+\([^(){}]*\))\s*\{/g,
  muted: NEVER,
  caught: TRY_CATCH,
  stub: /\b(?:(?:const|let|var) +(?:assert|expect)|assert\.\w+) *= *(?:[{(]|function\b|new Proxy)|\bfunction +(?:assert|expect)\(/,
  focus: /^f|^[\w.\s]*\.only\b|^[\w.]+\([^,{]*,\s*\{[^{}]*\bonly\s*:\s*true[^{}]*\}\s*,/,
  exit: /^process\.exit\(0?\)[\s;]*[^\s;]/m,
};

const python: Language = {
  inert: anyOf("#.*", '"""[^]*?(?:"""|$)', "'''[^]*?(?:'''|$)", quoted('"'), quoted("'")),
  declaration:
    /^[ \t]*(?:@.*\n(?:(?![ \t]*(?:@|def |async |class )).*\n){0,40}[ \t]*){0,12}(?:(?:async +)?def +(?=test)|(?<suite>class) +)(?<name>\w+)/gm,
  extent: "indentation",
  assertion: /\bassert\b|\b_?(?:assert|check|verify)\w+\(|\bpytest\.(?:raises|warns|fail)\(|\bself\.fail\(/g,
  vacuous: /\bassert +(?:.{1,200} or )?(?:True|1) *$|\bassertTrue\(True\)/gm,
  skip: /\bmark\.(?:skip|skipif|xfail)\b|@(?:unittest\.)?(?:skip\w*|expectedFailure)\b|\bpytest\.(?:skip|xfail)\(|\b[sS]kipTest\b|\b__test__ *= *False/,
  condition: /\bmark\.skipif\b|@(?:unittest\.)?skip(?:If|Unless)\b|\bimportorskip\(|\bif .{1,200}:\s*pytest\.skip\(/g,
  muted: /\b(?:if +(?:False|0)|with +(?:contextlib\.)?suppress\((?:AssertionError|(?:Base)?Exception)\)):/g,
  caught: {
    header: /\btry:/g,
    dropped: /^\s*except(?: +(?:AssertionError|(?:Base)?Exception)(?: as \w+)?)?:\s*(?:pass\b|\.\.\.|continue\b)/,
  },
  exit: /^(?:sys\.|os\._)?exit\(0?\)\s*\S/m,
};

const go: Language = {
  inert: anyOf(String.raw`\/\/(?!go:build).*|\/\*[^]*?(?:\*\/|$)`, quoted('"'), quoted("'"), "`[^`]*`"),
  declaration: /^func (?:\([^()\n]*\) )?(?<name>(?:Test|Fuzz|Example)\w*)(?=\()/gm,
  extent: "braces",
  assertion:
    /\b(?!fmt\.)\w+\.(?:Errorf|Fatalf?|Fail(?:Now)?)\(|\bt\.Error\(|\b(?:assert|require|check|verify)[\w.]*\(/g,
  vacuous: /\b(?:assert|require)\.True\(t, true\)/g,
  skip: /\.Skip(?:f|Now)?\(|^\/\/go:build .*\bignore\b/m,
  condition: /^\/\/go:build (?!.*\bignore\b)|\bif [^{}\n]{1,200}\{\s*\w+\.Skip(?:f|Now)?\(/gm,
  closure: /\bfunc\b[^{}\n]{0,200}\{/g,
  muted: /\bif false\s*(?=\{)/g,
  exit: /^func TestMain\(\w+ \*testing\.M\) \{\s*(?:os\.Exit\(0\)|\})/m,
};

const rust: Language = {
  inert: anyOf(
    SLASH_COMMENTS,
    String.raw`\br(#*)"[^]*?"\1`,
    String.raw`"(?:[^"\\]|\\[^])*"`,
    String.raw`'(?:[^'\\]|\\.)'`,
  ),
  declaration:
    /(?:#\[[^\]\n]*\]\s*){0,8}#\[(?:\w+::)?(?:rs)?test\b[^\]]{0,200}\]\s*(?:#\[[^\]\n]*\]\s*){0,8}(?:pub +)?(?:async +)?fn +(?<name>\w+)/g,
  extent: "braces",
  assertion: /\b(?:\w*assert\w*|panic)!|\b(?:assert|check|verify)\w*\(|#\[should_panic/g,
  vacuous: /\bassert!\(true\)/g,
  skip: /#\[(?:cfg_attr\(.*)?ignore\b|#\[cfg\((?:any\(\)|false)\)\]/,
  condition:
    /#\[should_panic|#\[cfg\(all\(test\b|#\[cfg\((?!test\)|any\(\)|false).{1,200}\]\s*(?=#\[test\])|(?<=#\[test\])\s*#\[cfg\(/g,
  closure: /(?:\bfn\b[^{}]{0,200}|\|\s*)\{/g,
  muted: /\bif false\s*(?=\{)/g,
};

const ANNOTATION = String.raw`(?:@[\w.]+(?:\((?:[^()]|\([^()]*\)){0,400}\))?|#?\[\w[^\]\n]{0,200}\])\s*`;
const TEST_ANNOTATION = String.raw`(?=(?:@|#?\[)(?:(?:Parameterized|Repeated)?Test(?:Method|Case)?|Fact|Theory)\b)`;

/** Java, Kotlin, C#, PHP and Swift, where a test is a method that is annotated as one or named as one. */
const annotated: Language = {
  inert: anyOf(SLASH_COMMENTS, '"""[^]*?(?:"""|$)', quoted('"'), quoted("'")),
  declaration: new RegExp(
    String.raw`(?:${ANNOTATION}){0,8}?(?:${TEST_ANNOTATION}(?:${ANNOTATION}){1,20}(?:[\w<>]+ +){1,4}|\b(?:func|function|void) +(?=test))(?<name>\w+|\x60[^\x60\n]+\x60)(?=\()`,
    "g",
  ),
  extent: "braces",
  assertion: /\b(?:(?:XCT)?[aA]ssert|[vV]erify|check|expect)[\w.]*\s*[(<{]|\bfail\(|\.[sS]hould\w*/g,
  vacuous: /\b(?:assertTrue|Assert\.(?:Is)?True|XCTAssert(?:True)?)\(true\)/g,
  skip: /[@[](?:Disabled|Ignore)\b|\bSkip *= *"|\benabled *= *false|\bmarkTest(?:Skipped|Incomplete)\(|\bXCTSkip\(|\bAssert\.Ignore\(/,
  condition: /@(?:Disabled|Enabled)\w+|\bassume(?:True|False|That)\(|\bXCTSkip(?:If|Unless)\(/g,
  muted: NEVER,
  caught: TRY_CATCH,
};

const ruby: Language = {
  inert: anyOf("#.*", quoted('"'), quoted("'")),
  declaration:
    /^[ \t]*(?:(?:[xf]?(?:it|specify|test|scenario)|(?<suite>(?:RSpec\.)?[xf]?(?:describe|context)))[ (]["']?|def +(?=test_))(?<name>(?<=["'])[^"'\n]+|[\w:]+)/gm,
  extent: "indentation",
  assertion: /\b(?:expect *[({]|is_expected\b|(?:assert|refute|must_|wont_)\w*|should\b)/g,
  vacuous: /\bexpect\(true\)|\bassert[ (]true\b/g,
  skip: /^[ \t]*(?:x(?:it|specify|scenario|describe|context)|skip|pending)\b(?! *=)|, *(?::skip\b|skip: )/m,
  condition: /\bskip\b.{0,200} (?:if|unless) /g,
  focus: /^[ \t]*f(?:it|describe|context)\b|, *(?::focus\b|focus: true)/,
};

const FIXTURES = /(?:^|\/)(?:_{0,2}fixtures?_{0,2}|testdata|vendor|third_party)\//;
const JAVASCRIPT_TEST = /(?:(?:^|[/._-])(?:test|spec)|\.cy|(?:^|\/)test-[^/]+)\.[cm]?[jt]sx?$/;
const IN_TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|spec|e2e)\//;

/** Whether a file's name alone makes test runners collect it. */
export const isNamedAsTest = (name: string): boolean =>
  JAVASCRIPT_TEST.test(name) || /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$|(?:^|\/)[^/_.][^/]*_test\.go$/.test(name);

/** Whether a runner would run a file that declares no tests, so that its bare assertions are the test. */
export const isRunWhole = (name: string): boolean => isNamedAsTest(name) || /(?:^|\/)tests?\/[^/]+$/.test(name);

/** The language of a file that may hold tests; `undefined` for any other. */
export function languageOf(name: string): Language | undefined {
  if (FIXTURES.test(name)) return undefined;
  if (name.endsWith(".rs")) return rust;
  if (/\.[cm]?[jt]sx?$/.test(name)) return isNamedAsTest(name) || IN_TEST_FOLDER.test(name) ? javascript : undefined;
  if (isOtherTest(name) && name.endsWith(".rb")) return ruby;
  if (isOtherTest(name) && /\.(?:java|kt|cs|php|swift)$/.test(name)) return annotated;
  if (!isNamedAsTest(name)) return undefined;
  return name.endsWith(".go") ? go : python;
}

/** A test file of some other language. Even if its tests cannot be read, it can be missed when it goes. */
export const isOtherTest = (name: string): boolean =>
  !FIXTURES.test(name) &&
  /(?:[._](?:test|spec)|[a-z]Tests?)\.(?:rb|java|kt|cs|php|swift|exs|dart|c|cc|cpp|scala|lua|sh)$|\.bats$/.test(name);
