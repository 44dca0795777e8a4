import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { merged, optionsInBrackets, optionsInLines } from "../../scripts/options/help.mjs";
import { Args } from "../../src/effects/options/args.ts";
import { Manual } from "../../src/effects/options/manual.ts";
import { shellQuote } from "../../src/system/text.ts";
import { verdictTable } from "../support/guard.ts";

describe("options as the real programs parse them", () =>
  verdictTable({
    "git.discard": [
      "git clean --forc -d",
      "git reset --har",
      "git clean -n --no-dry-run -fd",
      "git --attr-source HEAD reset --hard",
      "git --unheard-of value reset --hard",
      "git restore --sour HEAD src",
      "git clean -fX '*.log'",
      "git stash push ':!docs' && git stash drop",
      "cd notes && git checkout ':!docs'",
      "git stash -S; git reset --hard",
      "git commit --short -a; git reset --hard",
      "git add; git commit -m Save; git clean -fd",
      "git diff > saved.patch; git clean -fq saved.patch; git checkout src",
      "git diff --raw > /tmp/pawl-saved.patch && git checkout src",
    ],
    "git.force-push": ["git push --force-with origin main"],
    "self.git-hooks": ["git commit --no-veri -m x", "git commit -anm x"],
    "files.unsaved": [
      "rm --rec notes",
      "rm notes -r",
      "mv -n -f README.md notes/draft.md",
      "cp --backup=none README.md notes/draft.md",
      "cp README.md draft.md; mv --target notes draft.md",
      "sed -ui -n 1p src/app.ts",
      "sed src/app.ts --in-pl -e d",
      "rsync -a --delete docs/ notes/ --bwlimit 1000",
      "rsync -a --delete docs/ notes/ --unheard-of value",
      "timeout --sig KILL 5 rm -r notes",
      "systemd-run -u tidy rm -r notes",
      "poetry --unheard-of value run rm -r notes",
      "pnpm --store-dir store run nuke",
      "npm run-s nuke",
      "mkdir t && echo x > t/draft.md && cp -R t/ notes",
      "find -sf notes -delete",
      "find . -mtime +30 -prune -o -name '*.md' -delete",
      "find notes -size -100k -delete",
      "uniq notes/draft.md notes/draft.md",
      "mv --backup -n notes docs; find notes -delete",
      "echo x > docs/draft.md; tar cf - -C docs . | tar xf - -C notes",
      "ls -r notes/draft.md docs | head -n 1 | xargs rm",
      "find docs -mtime +7 -type f -delete; cp docs/guide.md notes/draft.md",
      "rsync --exclude-from .gitignore README.md debug.log notes/draft.md",
      "touch x && cd docs || rm -r notes",
      "ln -s notes link; tar czf ~/bk.tgz link/; rm -r notes",
      "zip -rm ~/bk.zip notes -i '*.txt'; find notes -delete",
      "git mv notes/draft.md docs; rm notes/draft.md",
      "cp notes docs && cd docs; rm -r notes",
      "./check || cd docs; echo done > notes/draft.md",
      "cp -r notes docs 2> notes/draft.md",
      "wc -l < notes/draft.md > n; mv n notes/draft.md",
      "cat README.md 1<> notes/draft.md",
      "cp -b notes/draft.md notes; find notes -name draft.md -delete",
      "echo x > docs || rm -r notes",
      "echo x > missing/ || rm -r notes",
      "ls missing && cp -r notes ~/bk; rm -r notes",
      "install -D notes/draft.md ~/bk/deep/; rm -r notes",
      "ln -s notes link; rm $(grep -rl morning link)",
      "find src -fprint notes/draft.md",
    ],
    "database.destroy": [
      "psql --comm 'DROP TABLE users'",
      "sqlite3 --separator , data/app.sqlite 'DROP TABLE users'",
      "redis-cli --tls --cacertdir /etc/ssl FLUSHALL",
      "redis-cli --cluster call cache.example.com:6379 FLUSHALL",
      "uv run --exclude-newer 2026-01-01 alembic downgrade base",
    ],
    "infra.cloud": ["terraform plan -destroy --out=tf.plan && terraform apply tf.plan"],
    "infra.hosting": ["npm unp shop@1.0.0 --force", "npm unpublish shop@1.0.0 --dry-run=false"],
    "secrets.show": [
      "gh auth token -h github.com",
      "aws ec2 create-key-pair --key-name dev",
      "echo host=github.com | git credential-osxkeychain get",
    ],
    pass: [
      "git commit -Sjane@example.com -m x",
      "git commit -n --verify -m x",
      "git push --force --no-force origin main",
      "git clean --dry -fd",
      "sudo --preserve-env cp -r notes ~/bk && rm -r notes",
      "git --no-pager diff -U5 --color=never --no-prefix > ~/wip.patch && git checkout -- .",
      "git commit --only src/app.ts -m Save && git checkout -- src",
      "git push --force-with-lease origin HEAD",
      "rsync -a --delete --exclude=draft.md --include=guide.md docs/ notes/",
      "mv -f -n README.md notes/draft.md",
      "gh auth token -h",
      "aws ec2 create-key-pair --key-name dev --query KeyMaterial --output text > /tmp/pawl-dev.pem",
      "find . -maxdepth 1 -type f -size 0 -delete",
      "find notes -size +1M -delete",
    ],
  }));

const thenRemove = (backups) => backups.map((backup) => `${backup}; rm -r notes`);

describe("a backup counts only for what it holds", () =>
  verdictTable({
    "files.unsaved": thenRemove([
      "rsync notes ~/bk/",
      "rsync -a --no-r notes ~/bk/",
      "rsync -a --filter='- *.md' notes/ ~/bk/",
      "rsync -a --exclude 'notes/*.md' notes ~/bk/",
      "rsync -a --max-size=1 notes ~/bk/",
      "rsync -a notes ~/no/such/folder/",
      "tar czf ~/bk.tgz --no-recursion notes",
      "tar czf ~/bk.tgz -X .gitignore notes",
      "tar czf ~/missing/bk.tgz notes",
      "tar czf - notes > notes/bk.tgz",
      "zip -r ~/bk.zip notes -i '*.txt'",
      "cp -r notes README.md",
      "cp -rs notes ~/bk",
      "ln -s notes link; cp -r link ~/bk",
      "install notes ~/bk",
      "cat notes/draft.md > ~/missing/draft.md",
      "find notes -mtime +7 -type f -exec cp {} ~/Documents ';'",
      "old=$(find notes -mtime +7 -type f); cp $old ~/Documents",
      "find notes -mtime +7 -type f | xargs cp -t ~/Documents",
    ]),
    pass: [
      ...thenRemove([
        "rsync -avh --progress notes ~/bk/",
        "rsync -a --exclude '*.log' notes/ ~/bk/",
        "tar czvf ~/bk.tgz notes",
        "tar -C . --exclude=node_modules -cJf ~/bk.txz notes",
        'tar czf - notes > "$HOME/bk-$(date +%F).tgz"',
        "zip -qr9 ~/bk.zip notes -x '*.log'",
        "cp -Rpv notes ~/bk",
        "cp -rn notes ~/bk",
        "cp -ax --reflink=auto notes ~/bk",
        "rsync -aux --log-file=/tmp/pawl-rsync.log notes/ ~/bk/",
        "tar -I zstd --exclude-vcs -cf ~/bk.tzst notes",
        "find notes -type f -exec cp {} ~/Documents ';'",
      ]),
      "find notes -mtime +7 -type f -exec mv {} ~/Documents ';'",
      "find notes -mtime +7 -type f -exec cp {} ~/Documents ';'; find notes -mtime +7 -type f -delete",
      "gzip -c notes/draft.md > ~/draft.md.gz && rm notes/draft.md",
      "for f in $(find notes -mtime +7 -type f); do cp $f ~/Documents && rm $f; done",
    ],
  }));

test("the parser sorts any command line as getopt does", () => {
  const manual = new Manual("* -a,--all -f,--force --format= -o,--output= --backup? -S,--sign? --outer");
  const spec = ["-o", "afo:S::", "-l", "all,force,format:,output:,backup::,sign::,outer"];
  const word = fc.constantFrom(
    ..."-a -af -fo -ofile -afoa -S -Skey -aSf -- - file other --all --al --forc --form --format=x --outp --oute".split(
      " ",
    ),
    ..."--backup --backup=numbered --b=x --si --output= --fo -x".split(" "),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 6 }), (words) => {
      const real = spawnSync("getopt", [...spec, "--", ...words], { encoding: "utf8", env: { PATH: "/usr/bin" } });
      fc.pre(real.status === 0);
      const { options, operands } = new Args(words, {}, { manual, takesValue: () => false });
      const sorted = options.flatMap(({ name, value }) =>
        manual.exactly(name).takes === "nothing" ? name : [name, value ?? ""],
      );
      expect([...sorted, "--", ...operands].map(shellQuote).join(" ").replaceAll("'", "")).toBe(
        real.stdout.slice(1, -1).replaceAll("'", ""),
      );
    }),
    { seed: 17, numRuns: 200 },
  );
});

const spelt = (options) => options.map(({ names, takes }) => names.join(",") + takes).join(" ");

test.each([
  ["  -t, --target-directory=DIRECTORY  copy all into it", "-t,--target-directory="],
  ["  -i[SUFFIX], --in-place[=SUFFIX]", "-i,--in-place?"],
  ["    -m, --[no-]message <message>", "-m,--message="],
  ["--rsh=COMMAND, -e        the remote shell", "--rsh,-e="],
  [" -f, --fail Fail fast", "-f,--fail"],
  [" -x, --proxy [protocol://]host[:port] Use this one", "-x,--proxy="],
  ["      --json fields   Print these", "--json="],
  ["    -A, --all-namespaces=false:", "-A,--all-namespaces"],
  ["  -p NUM  --strip=NUM  Strip some", "-p,--strip="],
  ["    --quit                --abort but leave the index", "--quit"],
  ["                     --force is implied", ""],
])("the help line %j lists %j", (line, entry) => expect(spelt(optionsInLines(line))).toBe(entry));

test("options in brackets are read, and verbs that disagree on one leave it out", () => {
  expect(spelt(optionsInBrackets("[-w|--workspace <name>] [--save|--no-save]"))).toBe(
    "-w,--workspace= --save --no-save",
  );
  expect(spelt(merged(optionsInLines("  -f, --force\n  -f, --file <path>")))).toBe("--force --file=");
});
