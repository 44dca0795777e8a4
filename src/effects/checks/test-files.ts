// Which files belong to a project's tests, by the names that each language gives them.
import { posix } from "node:path";
import { wordSet } from "../../system/values.ts";

const NAMED_AS_TEST = [
  /(?:^|[._-])(?:tests?|spec|cy|test-d)\.\w+$/, // cart.test.ts, cart_test.go, cart_spec.rb, tests.py
  /^test[_-].*\.\w+$/, // test_cart.py
  /[a-z\d](?:Tests?|Spec|IT)\.\w+$/, // CartTest.java
  /\.(?:bats|feature|t)$/,
];

const SUPPORT = [/\.(?:snap|golden|ambr)$/, /^conftest\.py$/, /^(?:setupTests|(?:jest|vitest)[.-]setup)\./];

const TEST_FOLDERS = wordSet("test tests spec specs e2e cypress testdata fixtures mocks snapshots");

/** `tests`, `__mocks__` and `Shop.Tests` are. */
const isTestFolder = (name: string): boolean =>
  TEST_FOLDERS.has(name.toLowerCase().replace(/^__|__$/g, "")) || /\.\w*Tests?$/.test(name);

/** Prose, and the workflows of CI, are never run by a gate. */
const NOT_RUN = /^\.git(?:hub|lab)|^(?:tests?|spec|test[_-].*)\.(?:md|ya?ml)$/;

export const isNamedAsTest = (name: string): boolean => NAMED_AS_TEST.some((form) => form.test(posix.basename(name)));

/** A test, or a snapshot, fixture, mock or helper of one. */
export const belongsToTests = (name: string): boolean =>
  (isNamedAsTest(name) ||
    SUPPORT.some((form) => form.test(posix.basename(name))) ||
    name.split("/").slice(0, -1).some(isTestFolder)) &&
  !NOT_RUN.test(name);

/** Rust keeps tests beside the code, in a module that is written out there or only declared. */
export const INLINE_TESTS =
  /^#\[cfg\((?:all\()?test\b.*\]\s*(?:#\[.*\]\s*)*(?:pub )?mod \w+(?:;| \{\}| \{[\s\S]*?^\})/gm;

const NO_TESTS = /\bno tests? (?:files? )?(?:found|ran|were found|specified)/i;
const LOW_COVERAGE = /coverage.*(?:threshold|not (?:meet|met|reached)|fail[-_]under)/i;

/** Without its new tests, new code may leave a runner with nothing to run, or with too little covered. */
export const isNoFaultOfTests = (output: string, keepsSettings: boolean): boolean =>
  NO_TESTS.test(output) || (keepsSettings && LOW_COVERAGE.test(output));
