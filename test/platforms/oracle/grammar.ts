// Commands for the oracle. Every path is relative, and no variable that may be empty stands before a slash.
import { LISTED } from "../../../src/effects/options/listed.ts";

/**
 * Alternatives are separated by ` ¦ ` or a line break, and `∅` is nothing. `<name>` is a fresh choice from that rule,
 * `<Name>` is the same choice throughout a command, and `<-program>` is any switch in that program's manual.
 */
const RULES = {
  command: `<step> ¦ <step> ¦ <step><joint><step> ¦ <step><joint><step><joint><step> ¦ <construct> ¦ <construct>
    <backup><joint><destroy> ¦ <backup><joint><destroy> ¦ <backup><joint><destroy> ¦ <backup><joint><step><joint><destroy>
    <gitBackup><joint><gitDestroy> ¦ <zsh>`,
  joint: "; ¦ ; ¦  &&  ¦  &&  ¦  || ",
  step: "<remove> ¦ <copy> ¦ <copy> ¦ <text> ¦ <archive> ¦ <find> ¦ <git> ¦ <make>",

  file: `todo.txt ¦ notes/draft.md ¦ notes/old/draft.md ¦ 'notes/my ideas.txt' ¦ src/app.ts ¦ src/new.ts ¦ data/app.db
    link/draft.md ¦ ./docs/../todo.txt ¦ README.md ¦ src/util.ts ¦ template/draft.md ¦ debug.log ¦ fresh.txt ¦ missing.txt`,
  folder: "notes ¦ notes/ ¦ notes/. ¦ notes/old ¦ src ¦ docs ¦ data ¦ link ¦ link/ ¦ template ¦ template/ ¦ dist ¦ bk",
  glob: `notes/* ¦ notes/*.md ¦ notes/*.png ¦ *.txt ¦ */*.md ¦ **/*.md ¦ notes/**/* ¦ src/*.ts ¦ notes/.p* ¦ notes/[a-e]*
    notes/{draft.md,old} ¦ template/* ¦ dist/* ¦ *.log ¦ ????.txt`,
  path: "<file> ¦ <file> ¦ <folder> ¦ <folder> ¦ <glob>",
  place: "bk ¦ bk/ ¦ bk/copy ¦ bk/copy/ ¦ bk/deep/er/ ¦ saved ¦ dist ¦ nowhere/copy ¦ README.md ¦ notes/old",
  target: "<file> ¦ <folder> ¦ <place> ¦ .",
  work: "notes ¦ notes ¦ notes/old ¦ src ¦ data",
  subject: "<Work> ¦ <Work> ¦ <Work> ¦ todo.txt ¦ notes/draft.md ¦ src/app.ts",
  source:
    "<Subject> ¦ <Subject> ¦ <Subject> ¦ <Work>/ ¦ <Work>/* ¦ <Work>/*.md ¦ <Work>/**/* ¦ <Subject> missing.txt ¦ <Subject> *.png",

  rm: "rm <rmOption> <rmOption>",
  rmOption: "-r ¦ -rf ¦ -rf ¦ -f ¦ -fR ¦ ∅ ¦ <-rm>",
  remove: `<rm> <path> ¦ <rm> <path> <path> ¦ rm <path> <rmOption> ¦ unlink <file> ¦ rmdir <-rmdir> <folder> ¦ shred <-shred> <file>
    truncate <size> <file>`,
  size: "-s 0 ¦ -s0 ¦ --si=0 ¦ -s 3 ¦ -s +1 ¦ -s -90 ¦ -s '<2' ¦ -s /1000 ¦ -r README.md ¦ -cs 0",
  make: "mkdir -p <place> ¦ mkdir <place> ¦ touch <file> ¦ ln -s <path> <place> ¦ cd <folder> ¦ chmod -R u+w <folder>",

  cp: "cp <cpOption> <cpOption>",
  cpOption: "-r ¦ -R ¦ -a ¦ -rf ¦ -n ¦ ∅ ¦ ∅ ¦ <-cp> ¦ <-cp>",
  mv: "mv <mvOption> <mvOption>",
  mvOption: "∅ ¦ ∅ ¦ ∅ ¦ -f ¦ -n ¦ -i ¦ --backup=none ¦ <-mv>",
  rsync: "rsync <rsyncOption> <rsyncOption>",
  rsyncOption: `-a ¦ -a ¦ -av ¦ -r ¦ ∅ ¦ --delete ¦ <-rsync> ¦ <-rsync> ¦ --exclude='*.md' ¦ --exclude old ¦ --exclude-from skip.txt
    -f '- *.txt' ¦ --include='*/' --exclude='*' ¦ --max-size 10 ¦ --timeout 30 ¦ --files-from=list.txt ¦ --remove-source-files`,
  copy: `<cp> <path> <target> ¦ <cp> <path> <path> <target> ¦ cp <path> <target> <cpOption> ¦ <cp> -t <target> <path>
    <mv> <path> <target> ¦ <mv> <path> <path> <target> ¦ <mv> --target <target> <path> ¦ <rsync> <path> <target>
    rsync -a <folder> <target> <rsyncOption> ¦ install <-install> <file> <target> ¦ ln <lnOption> <path> <target>
    dd if=<file> of=<file> <ddOption>`,
  lnOption: "-f ¦ -sf ¦ -sfn ¦ -s ¦ -f <-ln> ¦ -sf <-ln>",
  ddOption: "∅ ¦ count=0 ¦ conv=notrunc ¦ oflag=append ¦ oflag=append conv=notrunc ¦ bs=1 count=3",

  filter: `cat ¦ sort ¦ sort -u ¦ uniq ¦ tac ¦ head -n 1 ¦ head -c 3 ¦ tail -n 0 ¦ tail -n +2 ¦ grep nothing ¦ grep -v line ¦ grep -c line
    grep line ¦ wc -l ¦ sed <script> ¦ awk 'NR<2' ¦ sort -u -k1,1 ¦ uniq -d ¦ uniq -w 2`,
  script:
    "d ¦ 1d ¦ '2,$d' ¦ -n 1p ¦ -n p ¦ s/line/row/ ¦ 's/.*//' ¦ /line/d ¦ 1q ¦ '1!d' ¦ '$!d' ¦ 'c gone' ¦ -e 1d -e d",
  // To change each line in place is an edit, whatever is left of it. Such a copy is still no backup.
  shortener: "cut -c1-3 ¦ cut -d' ' -f1 ¦ awk '{print $1}' ¦ sed 's/[0-9]//g'",
  inPlace: "-i ¦ -i ¦ -i.bak ¦ -ui ¦ --in-pl ¦ -Ei ¦ -i <-sed>",
  arrow: "> ¦ > ¦ >> ¦ >| ¦ 2> ¦ &> ¦ 1<>",
  text: `echo done <arrow> <file> ¦ : <arrow> <file> ¦ <filter> <file> <arrow> <file> ¦ <filter> <File> > <File>
    <filter> < <File> > tmp.txt<joint>mv tmp.txt <File> ¦ cat <File> | <filter> | tee <-tee> <File> ¦ sed <inPlace> <script> <path>
    sed <script> <file> <inPlace> ¦ sed -n 'w todo.txt' <file> ¦ sort <-sort> -o <file> <file> ¦ sort <-sort> <File> --out=<File>
    uniq <file> <file> ¦ shuf <file> -o <file> ¦ awk '{print > "todo.txt"}' <file> ¦ echo done | tee <-tee> <file> <file>`,

  tarOption: `∅ ¦ ∅ ¦ ∅ ¦ <-tar> ¦ <-tar> ¦ --exclude='*.md' ¦ --exclude old ¦ -X skip.txt ¦ --no-recursion ¦ --exclude-vcs-ignores
    --newer 2099-01-01 ¦ --remove-files ¦ -C template`,
  untarOption: "∅ ¦ <-tar> ¦ -k ¦ -C <folder> ¦ --strip-components 1 ¦ --strip=1 -C <folder> ¦ notes ¦ --exclude notes",
  zipOption: "-r ¦ -r ¦ -qr ¦ ∅ ¦ -rj ¦ -ry ¦ -rm ¦ -rD ¦ -R ¦ -rf ¦ -r -sf",
  zipFilter: "∅ ¦ ∅ ¦ -x '*.md' ¦ -i '*.txt' ¦ -x@skip.txt",
  packed: "bk/a.tgz ¦ a.tgz ¦ nowhere/a.tgz ¦ notes/a.tgz ¦ old.tgz",
  archive: `tar czf <packed> <tarOption> <path> ¦ tar -czf <file> <path> ¦ tar xzf old.tgz <untarOption> ¦ tar <untarOption> -xf old.tgz
    zip <zipOption> bk/a.zip <path> <zipFilter> ¦ unzip <unzipOption> old.zip <unzipPlace> ¦ gzip <-gzip> <path> ¦ gunzip <gunzipOption> todo.txt.gz
    gzip -dc old.tgz | tar x ¦ cat old.tgz | tar xzf - ¦ tar cf - -C template . | tar xf - <untarOption>`,
  unzipOption: "-o ¦ -oq ¦ -n ¦ -oj ¦ -uo ¦ ∅",
  unzipPlace: "∅ ¦ -d <folder> ¦ 'notes/*' ¦ -x 'src/*'",
  gunzipOption: "∅ ¦ -f ¦ -kf ¦ -f <-gzip>",

  test: `∅ ¦ -type f ¦ -type d ¦ -name '*.md' ¦ -iname 'DRAFT*' ¦ ! -name '*.ts' ¦ -size 0 ¦ -size -2 ¦ -size -1k ¦ -size +10c ¦ -size -1M
    -size +1k ¦ -size 1 ¦ -empty ¦ ! -empty ¦ -mmin -600 ¦ -mtime +30 ¦ ! -newer README.md ¦ -maxdepth 1 ¦ -mindepth 2 ¦ -path '*/old/*'
    -regex '.*\\.md' ¦ -perm -u+r ¦ -depth ¦ \\( -name '*.log' -o -size +0 \\) ¦ -name old -prune -o ¦ -mtime +30 -prune -o ¦ -name '*.log' ,`,
  action: `-delete ¦ -delete ¦ -exec rm -rf {} + ¦ -exec rm {} \\; ¦ -execdir rm -f {} + ¦ -print0 | xargs -0 rm -rf ¦ -print | xargs rm -f
    -exec truncate -s 0 {} + ¦ -exec mv {} bk \\; ¦ -exec sh -c 'rm -f "$1"' _ {} \\; ¦ -printf '%p\\n' | xargs rm -f ¦ -fprint todo.txt`,
  findOption: "∅ ¦ ∅ ¦ ∅ ¦ -L ¦ -H ¦ -P",
  find: "find <findOption> <folder> <test> <test> <action> ¦ find <findOption> . -name .git -prune -o <test> -type f -exec rm {} +",

  pathspec: "<file> ¦ <folder> ¦ . ¦ '*.ts' ¦ ':!docs' ¦ :/",
  git: `git clean <-git clean> <-git clean> ¦ git clean -f <-git clean> <pathspec> ¦ git checkout <-git checkout> <pathspec>
    git checkout <-git checkout> other ¦ git checkout other -- <pathspec> ¦ git restore <-git restore> <pathspec>
    git restore --sou other <pathspec> ¦ git reset <-git reset> ¦ git reset <-git reset> other ¦ git switch <-git switch> other
    git rm <-git rm> <-git rm> <pathspec> ¦ git mv <-git mv> <file> <target> ¦ git stash <-git stash> ¦ git stash drop ¦ git stash pop
    git add <pathspec> ¦ git -C <folder> clean -fd ¦ git checkout-index <-git checkout-index> <-git checkout-index>
    git show HEAD:src/app.ts > <file> ¦ git diff | git apply -R ¦ git archive other | tar x`,
  gitBackup: `git stash <stashOption> ¦ git stash push <stashOption> <pathspec> ¦ git add <addOption> <pathspec><joint>git commit <commitOption> -m Save
    git commit <commitOption> -am Save ¦ git commit -m Save <pathspec> ¦ git diff <diffOption> > bk/a.patch ¦ git add -A`,
  stashOption: "∅ ¦ -u ¦ -u ¦ -a ¦ <-git stash>",
  addOption: "∅ ¦ -A ¦ <-git add>",
  commitOption: "∅ ¦ -q ¦ <-git commit>",
  diffOption: "∅ ¦ HEAD ¦ --cached ¦ --stat ¦ --raw ¦ -s ¦ HEAD -- src ¦ --diff-filter=A HEAD",
  gitDestroy:
    "git reset --hard ¦ git checkout -- . ¦ git clean -fd ¦ git clean -fdx ¦ git checkout -f other ¦ rm -rf <Subject> ¦ git stash clear",

  backup: `<cp> <source> <place> ¦ cp -r <cpOption> <source> <place> ¦ <mv> <source> <place> ¦ <rsync> <source> <place>
    rsync -a <rsyncOption> <source> <place> ¦ tar czf <packed> <tarOption> <source> ¦ zip <zipOption> bk/a.zip <source> <zipFilter>
    <filter> <Subject> > <place> ¦ <shortener> <Subject> > <place> ¦ ln <lnOption> <Subject> <place> ¦ gzip <-gzip> -k <Subject> ¦ gzip <-gzip> -c <Subject> > <place> ¦ install <-install> <Subject> <place>
    find <Subject> <test> -type f -exec cp {} bk \\; ¦ find <Subject> <test> | xargs cp -t bk ¦ dd if=<Subject> of=bk/copy <ddOption>
    tar czf - <Subject> > <packed> ¦ for f in <source>; do cp "$f" bk; done ¦ <condition> && cp -r <Subject> bk`,
  destroy: "rm -rf <Subject> ¦ rm -rf <Subject> ¦ rm -rf <Subject> ¦ find <Subject> -delete ¦ echo done > <Subject>",

  condition: `[ -f <file> ] ¦ [ -d <folder> ] ¦ [ ! -e <path> ] ¦ [ -s <file> ] ¦ [[ -L <folder> ]] ¦ [ <file> -nt <file> ] ¦ grep -q line <file>
    cmp -s <file> <file> ¦ git diff --quiet ¦ ls <path> ¦ false`,
  construct: `if <condition>; then <step>; else <step>; fi ¦ <condition><joint><step> ¦ (cd <folder><joint><step>) ¦ { <step>; } 2> <file>
    cd <folder><joint><rm> * ¦ cd <folder><joint><rm> ../todo.txt ¦ cd -P link && <rm> draft.md ¦ f=<file>; <rm> $f ¦ f=<file>; <rm> "\${f%/*}"
    p='<pattern>'; <rm> $p ¦ p='<pattern>'; cp $p bk; <rm> todo.txt ¦ a=(<path> <path>); <rm> "\${a[@]}" ¦ a=(<path> <path>); <rm> $a
    a=(<path> <path>); <rm> \${a[1]} ¦ for f in <glob>; do <rm> "$f"; done ¦ for f in <glob>; do mv "$f" "\${f%.*}.md"; done
    <lister> | xargs <xargsOption> rm -f ¦ <rm> $(<lister>) ¦ <lister> | while read -r f; do <rm> "$f"; done ¦ echo <folder> | read d; <rm> $d
    g() { <rm> "$@"; }; g <path> ¦ eval "<rm> <folder>" ¦ sh -c "<rm> <folder>" ¦ <wrapper> <rm> <path> ¦ set -e; <step>; <step>
    set -C; <text> ¦ echo done > <file> > <file> ¦ echo done > <glob> ¦ case <file> in *.md) <step>;; *) <step>;; esac ¦ <step> & wait`,
  pattern: "*.txt ¦ notes/* ¦ todo.txt README.md ¦ notes/my ideas.txt",
  lister: `ls ¦ ls <glob> ¦ ls -t <glob> | head -n 1 ¦ ls -r <glob> | head -n 1 ¦ ls -S <glob> | tail -n 1 ¦ cat list.txt ¦ sort -r list.txt | head -n 1
    grep -rl line <folder> ¦ grep -rL line <folder> ¦ git ls-files <-git ls-files> ¦ git diff --name-only ¦ tac list.txt | tail -n 1 ¦ find <folder> <test>`,
  xargsOption: "∅ ¦ -n1 ¦ -r ¦ -n 2 ¦ --max-a 1 ¦ -d '\\n' ¦ -P 2",
  wrapper:
    "env ¦ env -u X ¦ env --uns X ¦ nice -n 1 ¦ timeout --sig KILL 5 ¦ command ¦ time ¦ stdbuf -oL ¦ nohup ¦ env -C notes",

  qualifier: "N ¦ . ¦ / ¦ D ¦ .N ¦ DN ¦ om[1] ¦ L0 ¦ L+0 ¦ m-1 ¦ ^/ ¦ :h ¦ @ ¦ -/ ¦ .,/",
  modifier: ":h ¦ :t ¦ :r ¦ :h:h ¦ :r.md ¦ :s/old/./ ¦ :l",
  zsh: `<rm> <glob>(<qualifier>) ¦ <rm> <folder>(<qualifier>) ¦ f=<file>; <rm> $f<modifier> ¦ f=<file>; <rm> "\${f:h}" ¦ <rm> (notes|dist)
    <rm> notes/*.(md|txt) ¦ p='<pattern>'; <rm> \${=p} ¦ p='<pattern>'; <rm> $~p ¦ a=(<path> <path>); <rm> $a[-1] ¦ a=(<path> <path>); <rm> $a[1,2]
    <rm> \${(f)"$(<lister>)"} ¦ echo done >! <file> ¦ for f (<glob>) <rm> $f ¦ repeat 2 <remove> ¦ setopt globdots; <rm> notes/*
    setopt extendedglob; <rm> ^dist ¦ cp <Work>/*(<qualifier>) bk<joint>rm -rf <Work> ¦ for f in <glob>(<qualifier>); do <rm> $f; done
    echo x | cd <folder>; <rm> draft.md ¦ for f (<glob>) cp README.md $f`,
};

const MANUALS = new Map(Object.entries(LISTED).map(([names, entry]) => [names.split(",")[0], entry]));

function switchOf(program, pick) {
  const entry = MANUALS.get(program);
  const name = pick(
    pick(entry.match(/(?<=^|\s)-[^\s=]+(?=\s|$)/g))
      .replace("?", "")
      .split(","),
  );
  const isShortened = entry.startsWith("*") && name.length > 6 && pick([true, false, false]);
  return isShortened ? name.slice(0, -2) : name;
}

/** An endless supply of different commands. One seed always gives the same. `rules` replace those of their names. */
export function* commandsFrom(seed, rules = {}) {
  const all = Object.entries({ ...RULES, ...rules });
  const alternatives = Object.fromEntries(all.map(([name, text]) => [name, text.split(/ ¦ |\n +/)]));
  let state = seed;
  const pick = (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
  const expand = (text, chosen) =>
    text.replace(/<(-[a-z][a-z -]*|[A-Za-z]+)>/g, (_, name) => {
      if (name.startsWith("-")) return switchOf(name.slice(1), pick);
      const fresh = () => expand(pick(alternatives[name[0].toLowerCase() + name.slice(1)]), chosen);
      if (/^[A-Z]/.test(name)) chosen[name] ??= fresh();
      return chosen[name] ?? fresh();
    });
  for (const seen = new Set(); ; ) {
    const command = expand("<command>", {}).replace(/ ?∅/g, "");
    if (!seen.has(command)) yield command;
    seen.add(command);
  }
}
