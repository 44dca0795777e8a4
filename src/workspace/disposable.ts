import { wordSet } from "../system/values.ts";

/** Names that only tools give to what they can make again. They are disposable whether or not git ignores them. */
const ALWAYS = wordSet(`
  node_modules bower_components jspm_packages .pnpm-store __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis
  .tox .nox .eggs .ipynb_checkpoints .next .nuxt .svelte-kit .astro .docusaurus .turbo .parcel-cache .vite .nyc_output
  .sass-cache .eslintcache .stylelintcache .dart_tool .stack-work .zig-cache zig-cache DerivedData CMakeFiles
  CMakeCache.txt .DS_Store Thumbs.db .coverage .phpunit.result.cache .venv nohup.out
`);
const ALWAYS_PATTERN = /\.(?:py[co]|tsbuildinfo|egg-info|class|o)$/;

/** Names that usually mean build output, dependencies, caches or logs. Git's ignoring them settles it. */
const WHEN_IGNORED = wordSet(`
  dist dist-newstyle build _build .build builds out .out output .output target bin obj lib libs es esm cjs umd gen
  generated .generated __generated__ release Release debug Debug deps vendor Pods Carthage venv env .bundle .yarn
  .pnp.cjs .pnp.loader.mjs cache .cache caches .gradle .angular .expo .nx .wrangler .serverless .terraform
  .terragrunt-cache cdk.out .aws-sam .vercel .netlify .swc .temp .tmp tmp temp log logs coverage htmlcov reports
  test-results test-output playwright-report blob-report storybook-static site _site public zig-out elm-stuff
  package-lock.json yarn.lock pnpm-lock.yaml bun.lockb bun.lock Cargo.lock poetry.lock uv.lock Gemfile.lock
  composer.lock next-env.d.ts compile_commands.json junit.xml coverage.xml lcov.info core
`);
const WHEN_IGNORED_PATTERN =
  /^(?:\.?(?:dist|build|out|venv|coverage|cache|tmp)[-_.]|cmake-build-|bazel-)|[-_.]cache$|\.(?:log(?:\.\d+)?(?:\.gz)?|tmp|temp|pid|sock|lock|swp|swo|map|min\.js|min\.css|d\.ts|out|test|prof|cpuprofile|a|so|dylib|dll|exe|obj|pdb|jar|war|whl|tgz|wasm|gcda|gcno|aux|toc|orig|rej)$/;

/** Folders in a home folder that hold nothing but downloads and caches. */
const HOME_CACHES = `
  .cache .npm .pnpm-store .yarn/cache .yarn/berry/cache .bun/install/cache .node-gyp .cargo/registry .cargo/git
  .gradle/caches .gradle/daemon .gradle/wrapper .m2/repository .ivy2/cache .nuget/packages .pub-cache .composer/cache
  .conda/pkgs .ccache go/pkg .local/share/pnpm/store .local/share/virtualenvs .terraform.d/plugin-cache .kube/cache
  Library/Caches Library/Logs Library/Developer/Xcode/DerivedData AppData/Local/Temp AppData/Local/npm-cache
`
  .trim()
  .split(/\s+/);

/** TMPDIR is not consulted: a repository can set it, and no variable may loosen a rule. */
const SCRATCH =
  /^(?:(?:\/private)?(?:\/tmp|\/var\/tmp|\/var\/folders\/[^/]+\/[^/]+\/[TC])|\/dev\/shm|\/var\/cache|\/var\/lib\/apt\/lists|[A-Za-z]:\/(?:Windows\/)?Temp)(?=\/|$)/;

export const isAlwaysDisposableName = (name: string): boolean => ALWAYS.has(name) || ALWAYS_PATTERN.test(name);

export const isDisposableNameWhenIgnored = (name: string): boolean =>
  WHEN_IGNORED.has(name) || WHEN_IGNORED_PATTERN.test(name);

/** Whether a path with forward slashes is in one of the system's temp or cache folders. */
export const isScratch = (path: string): boolean => SCRATCH.test(path);

export const isHomeCache = (fromHome: string): boolean =>
  HOME_CACHES.some((cache) => fromHome === cache || fromHome.startsWith(`${cache}/`));

/** Where git cannot be asked, only the names that leave little doubt. */
const WITHOUT_GIT =
  /^(?:dist|build|_build|out|target|coverage|htmlcov|venv|\.?cache|\.?te?mp|\.gradle)$|\.(?:log(?:\.\d+)?(?:\.gz)?|tmp|pid|sock|lock|swp)$/;

export const isLikelyDisposableName = (name: string): boolean => isAlwaysDisposableName(name) || WITHOUT_GIT.test(name);

/** False for a name that no rule here takes for disposable, which spares asking git. */
export const mayBeDisposableName = (name: string): boolean =>
  isLikelyDisposableName(name) || isDisposableNameWhenIgnored(name);

/** The best guess for a path that cannot be looked at, such as one on another machine. */
export const looksDisposable = (path: string): boolean =>
  !path.split("/").includes("..") && (isScratch(path) || path.split("/").some(isLikelyDisposableName));
