// The tools of Go, Rust and JVM projects, and a few of other compiled languages.

import {
  AUDITS,
  always,
  BUILDS,
  CHECKS_FORMAT,
  CLEANS,
  type Entries,
  FIXES,
  FORMATS,
  HELP,
  joined,
  LINTS,
  LISTS_PACKAGES,
  LOCKS,
  SERVES,
  SYNCS,
  task,
  tests,
  VERSION,
  type Words,
} from "./words.ts";

const CRATE: Words = ["[, in the package {-p --package}]", "[，限于包 {-p --package}]"];
const GOALS: Words = [" ({*})", "（{*}）"];

/** Maven and Gradle take several goals, so the one that goes furthest gives the words, and all are named. */
const goals = (en: string, zh: string): Words => joined([en, zh], GOALS);

// biome-ignore format: a table
export const toolchains: Entries = {
  go: {
    singleDash: true,
    valued: `-C -o -p -run -skip -bench -benchtime -fuzz -fuzztime -list -tags -ldflags -gcflags -mod -coverprofile -covermode -coverpkg
      -cpuprofile -memprofile -exec -f`,
    says: {
      "test -bench": ["Runs the Go tests and benchmarks[ in {}]", "运行[ {} 中的] Go 测试和基准测试"],
      "test -c|-list": ["Compiles the Go tests[ in {}]", "编译[ {} 中的] Go 测试"],
      test: tests("Go", "{-run}"),
      build: ["Compiles the Go code[ in {}][ to {-o}]", "编译[ {} 中的] Go 代码[，输出到 {-o}]"],
      run: ["Compiles and runs the Go program {1}", "编译并运行 Go 程序 {1}"],
      install: ["Compiles and installs Go programs[: {}]", "编译并安装 Go 程序[：{}]"],
      vet: ["Looks for mistakes in the Go code[ in {}]", "检查[ {} 中的] Go 代码是否有误"],
      fmt: FORMATS,
      fix: FIXES,
      generate: ["Runs the commands of the go:generate lines[ in {}]", "运行[ {} 中] go:generate 行里的命令"],
      get: ["Changes the dependencies in go.mod, and downloads them[: {}]", "更改 go.mod 中的依赖并下载[：{}]"],
      "mod tidy": ["Brings go.mod and go.sum into line with the code's imports", "按代码中的导入整理 go.mod 和 go.sum"],
      "mod download|vendor": SYNCS,
      "mod init|edit": ["Creates or edits go.mod", "新建或修改 go.mod"],
      "list, mod graph|why|verify": LISTS_PACKAGES,
      doc: ["Shows Go documentation[ for {}]", "查看[ {} 的] Go 文档"],
      "env -w|-u": ["Changes Go's settings for this user: {}", "更改当前用户的 Go 设置：{}"],
      env: ["Shows Go's settings[: {}]", "查看 Go 的设置[：{}]"],
      tool: ["Runs the Go tool {1}", "运行 Go 工具 {1}"],
      clean: CLEANS,
      version: VERSION,
      help: HELP,
    },
  },
  "gofmt gofumpt goimports shfmt": { valued: "-r -local", says: { "-w|--write": FORMATS, "": CHECKS_FORMAT } },
  "golangci-lint": {
    valued: "-c -E --enable -D --disable --enable-only --new-from-rev --build-tags",
    says: {
      "run --fix": FIXES,
      run: LINTS,
      "fmt -d|--diff": CHECKS_FORMAT,
      fmt: FORMATS,
      "config|linters|formatters": ["Shows or checks the settings of {@}", "查看或检查 {@} 的设置"],
      "cache clean": CLEANS,
      version: VERSION,
    },
  },
  "staticcheck revive golint errcheck gosec": { ...always(LINTS, "-checks -tags -config"), singleDash: true },
  govulncheck: always(AUDITS),
  gotestsum: always(["Runs the Go tests with {@}", "用 {@} 运行 Go 测试"]),
  goreleaser: { says: { "build, release --snapshot": BUILDS } },

  cargo: {
    valued: "-p --package -F --features --bin --example --test --bench --target --target-dir --manifest-path --profile --exclude -E -Z",
    says: {
      "test|t, nextest run": joined(tests("Rust", "{1}", "{--test}"), CRATE),
      bench: joined(["Runs the Rust benchmarks", "运行 Rust 基准测试"], CRATE),
      "build|b": joined(["Compiles the Rust code, and runs its build scripts", "编译 Rust 代码，并运行其构建脚本"], CRATE),
      "check|c": joined(["Checks that the Rust code compiles, and runs its build scripts", "检查 Rust 代码能否编译，并运行其构建脚本"], CRATE),
      "run|r": joined(["Compiles and runs the project's Rust program[ {--bin --example}]", "编译并运行项目的 Rust 程序[ {--bin --example}]"], CRATE),
      "clippy --fix, fix": joined(["Lints the Rust code, and rewrites files to fix it", "检查 Rust 代码，并改写文件以修复问题"], CRATE),
      clippy: joined(["Lints the Rust code with Clippy", "用 Clippy 检查 Rust 代码"], CRATE),
      "fmt --check, fmt ** *--check": CHECKS_FORMAT,
      fmt: FORMATS,
      "doc|d": joined(["Builds the Rust documentation", "生成 Rust 文档"], CRATE),
      "tree|metadata|search|info|outdated": LISTS_PACKAGES,
      "audit $": AUDITS,
      "fetch|vendor": SYNCS,
      "generate-lockfile": LOCKS,
      "new|init": ["Creates a Rust package[ in {1}]", "新建 Rust 包[：{1}]"],
      clean: CLEANS,
    },
  },
  rustfmt: { valued: "--edition", says: { "--check": CHECKS_FORMAT, "": FORMATS } },
  rustup: {
    says: {
      "show, * list": ["Lists Rust toolchains or their parts", "列出 Rust 工具链或其组件"],
      "update|install|default, * add|install": ["Changes the Rust toolchains: {*}", "更改 Rust 工具链：{*}"],
    },
  },

  "mvn mvnw": {
    valued: "-D -P -pl --projects -f --file -s --settings -T -rf",
    says: {
      "** deploy|release:*": goals("Builds the project with Maven, and may publish it", "用 Maven 构建项目，并可能发布"),
      "** *:run|exec:*|*:dev": goals("Runs the project's program with Maven", "用 Maven 运行项目的程序"),
      "** install": goals("Builds the project with Maven, into the local repository", "用 Maven 构建项目，并装入本地仓库"),
      "** package|verify": goals("Builds and packages the project with Maven", "用 Maven 构建并打包项目"),
      "** test": goals("Runs the project's tests with Maven", "用 Maven 运行项目的测试"),
      "** compile|test-compile": goals("Compiles the project with Maven", "用 Maven 编译项目"),
      "dependency:tree|dependency:list|dependency:analyze $": LISTS_PACKAGES,
      "clean $": CLEANS,
      "": ["Runs the Maven goals {*}", "运行 Maven 目标 {*}"],
    },
  },
  "gradle gradlew": {
    valued: "-D -P -p --project-dir -x --exclude-task --tests --console --configuration --args --dependency",
    says: {
      "** *publish*": goals("Builds the project with Gradle, and may publish it", "用 Gradle 构建项目，并可能发布"),
      "** run|*:run|*bootRun": goals("Runs the project's program with Gradle", "用 Gradle 运行项目的程序"),
      "** build|*:build|assemble*|*:assemble*|compile*|*:compile*|jar": goals("Builds the project with Gradle", "用 Gradle 构建项目"),
      "** test|*:test|*Test|check|*:check": joined(goals("Runs the project's tests or checks with Gradle", "用 Gradle 运行项目的测试或检查"), ["[, those that match “{--tests}”]", "[，只含匹配“{--tests}”的]"]),
      "dependencies|*:dependencies|dependencyInsight $": LISTS_PACKAGES,
      "clean $": CLEANS,
      "": task("{*}"),
    },
  },
  "sbt lein bazel bazelisk rake mix": always(task("{*}")),
  java: {
    singleDash: true,
    valued: "-jar -cp -classpath -class-path",
    says: { "-version": VERSION, "-jar": ["Runs the Java program {-jar}", "运行 Java 程序 {-jar}"], "": ["Runs the Java program {1}", "运行 Java 程序 {1}"] },
  },
  "javac kotlinc rustc gcc g++ cc clang clang++": {
    ...always(["Compiles {} with {@}[ to {-o -d}]", "用 {@} 编译 {}[，输出到 {-o -d}]"], "-o -d -cp -classpath -I -L -edition"),
    singleDash: true,
  },

  "dotnet swift flutter dart": {
    says: {
      test: ["Runs the project's tests with {@}[: {}]", "用 {@} 运行项目的测试[：{}]"],
      build: BUILDS,
      run: ["Runs the project's program with {@}", "用 {@} 运行项目的程序"],
      "serve|watch": SERVES,
      analyze: LINTS,
      "restore, pub get": SYNCS,
      clean: CLEANS,
    },
  },
  cmake: { valued: "-B -S --build", says: { "--build": BUILDS, "-B|-S": ["Sets up a build with CMake[, in {-B}]", "用 CMake 配置构建[，目录为 {-B}]"] } },
  ctest: always(tests("CTest", "{-R}", "{--test-dir}"), "-R --test-dir"),
};
