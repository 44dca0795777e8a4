// Written by `npm run options` from each program's own help. `manual.ts` says how to read an entry.

// biome-ignore format: generated
export const LISTED: Readonly<Record<string, string>> = {
  // rm 9.1
  "rm,grm": `* -f,--force -i -I --interactive? --one-file-system --no-preserve-root --preserve-root? -r,-R,--recursive -d,--dir
    -v,--verbose --help --version`,
  // cp 9.1
  "cp,gcp": `* -a,--archive --attributes-only --backup? -b --copy-contents -d -f,--force -i,--interactive -H -l,--link
    -L,--dereference -n,--no-clobber -P,--no-dereference -p --preserve? --no-preserve= --parents -R,-r,--recursive
    --reflink? --remove-destination --sparse= --strip-trailing-slashes -s,--symbolic-link -S,--suffix=
    -t,--target-directory= -T,--no-target-directory -u,--update -v,--verbose -x,--one-file-system -Z --context?
    --help --version`,
  // mv 9.1
  "mv,gmv": `* --backup? -b -f,--force -i,--interactive -n,--no-clobber --strip-trailing-slashes -S,--suffix=
    -t,--target-directory= -T,--no-target-directory -u,--update -v,--verbose -Z,--context --help --version`,
  // ln 9.1
  "ln": `* --backup? -b -d,-F,--directory -f,--force -i,--interactive -L,--logical -n,--no-dereference -P,--physical
    -r,--relative -s,--symbolic -S,--suffix= -t,--target-directory= -T,--no-target-directory -v,--verbose --help
    --version`,
  // install 9.1
  "install": `* --backup? -b -c -C,--compare -d,--directory -D -g,--group= -m,--mode= -o,--owner= -p,--preserve-timestamps
    -s,--strip --strip-program= -S,--suffix= -t,--target-directory= -T,--no-target-directory -v,--verbose
    --preserve-context -Z --context? --help --version`,
  // truncate 9.1
  "truncate": `* -c,--no-create -o,--io-blocks -r,--reference= -s,--size= --help --version`,
  // shred 9.1
  "shred": `* -f,--force -n,--iterations= --random-source= -s,--size= -u --remove? -v,--verbose -x,--exact -z,--zero --help
    --version`,
  // mkdir 9.1
  "mkdir": `* -m,--mode= -p,--parents -v,--verbose -Z --context? --help --version`,
  // rmdir 9.1
  "rmdir": `* --ignore-fail-on-non-empty -p,--parents -v,--verbose --help --version`,
  // touch 9.1
  "touch": `* -a -c,--no-create -d,--date= -f -h,--no-dereference -m -r,--reference= -t= --time= --help --version`,
  // tee 9.1
  "tee": `* -a,--append -i,--ignore-interrupts -p --output-error? --help --version`,
  // sort 9.1
  "sort": `* -b,--ignore-leading-blanks -d,--dictionary-order -f,--ignore-case -g,--general-numeric-sort
    -i,--ignore-nonprinting -M,--month-sort -h,--human-numeric-sort -n,--numeric-sort -R,--random-sort
    --random-source= -r,--reverse --sort= -V,--version-sort --batch-size= --compress-program= --debug --files0-from=
    -k,--key= -m,--merge -o,--output= -s,--stable -S,--buffer-size= -t,--field-separator= -T,--temporary-directory=
    --parallel= -u,--unique -z,--zero-terminated --help --version -c -C --check?`,
  // uniq 9.1
  "uniq": `* -c,--count -d,--repeated -D --all-repeated? -f,--skip-fields= --group? -i,--ignore-case -s,--skip-chars=
    -u,--unique -z,--zero-terminated -w,--check-chars= --help --version`,
  // split 9.1
  "split": `* -a,--suffix-length= --additional-suffix= -b,--bytes= -C,--line-bytes= -d --numeric-suffixes? -x --hex-suffixes?
    -e,--elide-empty-files --filter= -l,--lines= -n,--number= -t,--separator= -u,--unbuffered --verbose --help
    --version`,
  // cut 9.1
  "cut": `* -b,--bytes= -c,--characters= -d,--delimiter= -f,--fields= -n --complement -s,--only-delimited
    --output-delimiter= -z,--zero-terminated --help --version -M`,
  // head 9.1
  "head": `* -c,--bytes= -n,--lines= -q,--quiet,--silent -v,--verbose -z,--zero-terminated --help --version`,
  // tail 9.1
  "tail": `* -c,--bytes= -f,--follow? -F -n,--lines= --max-unchanged-stats= --pid= -q,--quiet,--silent --retry
    -s,--sleep-interval= -v,--verbose -z,--zero-terminated --help --version`,
  // shuf 9.1
  "shuf": `* -e,--echo -i,--input-range= -n,--head-count= -o,--output= --random-source= -r,--repeat -z,--zero-terminated
    --help --version`,
  // sed 4.9
  "sed,gsed": `* -n,--quiet,--silent --debug -e,--expression= -f,--file= --follow-symlinks -i,--in-place? -l,--line-length=
    --posix -E,-r,--regexp-extended -s,--separate --sandbox -u,--unbuffered -z,--null-data --help --version`,
  // grep 3.8
  "grep": `* -E,--extended-regexp -F,--fixed-strings -G,--basic-regexp -P,--perl-regexp -e,--regexp= -f,--file=
    -i,--ignore-case --no-ignore-case -w,--word-regexp -x,--line-regexp -z,--null-data -s,--no-messages
    -v,--invert-match -V,--version --help -m,--max-count= -b,--byte-offset -n,--line-number --line-buffered
    -H,--with-filename -h,--no-filename --label= -o,--only-matching -q,--quiet,--silent --binary-files= -a,--text -I
    -d,--directories= -D,--devices= -r,--recursive -R,--dereference-recursive --include= --exclude= --exclude-from=
    --exclude-dir= -L,--files-without-match -l,--files-with-matches -c,--count -T,--initial-tab -Z,--null
    -B,--before-context= -A,--after-context= -C,--context= --group-separator= --no-group-separator --color?
    --colour? -U,--binary`,
  // tar 1.34
  "tar,gtar": `* -A,--catenate,--concatenate -c,--create --delete -d,--diff,--compare -r,--append --test-label -t,--list
    -u,--update -x,--extract,--get --check-device -g,--listed-incremental= -G,--incremental --hole-detection=
    --ignore-failed-read --level= --no-check-device --no-seek -n,--seek --occurrence? --sparse-version= -S,--sparse
    --add-file= -C,--directory= --exclude= --exclude-backups --exclude-caches --exclude-caches-all
    --exclude-caches-under --exclude-ignore= --exclude-ignore-recursive= --exclude-tag= --exclude-tag-all=
    --exclude-tag-under= --exclude-vcs --exclude-vcs-ignores --no-null --no-recursion --no-unquote
    --no-verbatim-files-from --null --recursion -T,--files-from= --unquote --verbatim-files-from -X,--exclude-from=
    --anchored --ignore-case --no-anchored --no-ignore-case --no-wildcards --no-wildcards-match-slash --wildcards
    --wildcards-match-slash --keep-directory-symlink --keep-newer-files -k,--keep-old-files --no-overwrite-dir
    --one-top-level? --overwrite --overwrite-dir --recursive-unlink --remove-files --skip-old-files
    -U,--unlink-first -W,--verify --ignore-command-error --no-ignore-command-error -O,--to-stdout --to-command=
    --atime-preserve? --clamp-mtime --delay-directory-restore --group= --group-map= --mode= --mtime= -m,--touch
    --no-delay-directory-restore --no-same-owner --no-same-permissions --numeric-owner --owner= --owner-map=
    -p,--preserve-permissions,--same-permissions --same-owner --sort= -s,--preserve-order,--same-order --acls
    --no-acls --no-selinux --no-xattrs --selinux --xattrs --xattrs-exclude= --xattrs-include= --force-local
    -f,--file= -F,--info-script,--new-volume-script= -L,--tape-length= -M,--multi-volume --rmt-command=
    --rsh-command= --volno-file= -b,--blocking-factor= -B,--read-full-records -i,--ignore-zeros --record-size=
    -H,--format= --old-archive,--portability --pax-option= --posix -V,--label= -a,--auto-compress
    -I,--use-compress-program= -j,--bzip2 -J,--xz --lzip --lzma --lzop --no-auto-compress --zstd
    -z,--gzip,--gunzip,--ungzip -Z,--compress,--uncompress --backup? --hard-dereference -h,--dereference
    -K,--starting-file= --newer-mtime= -N,--newer,--after-date= --one-file-system -P,--absolute-names --suffix=
    --strip-components= --transform,--xform= --checkpoint? --checkpoint-action= --full-time --index-file=
    -l,--check-links --no-quote-chars= --quote-chars= --quoting-style= -R,--block-number --show-defaults
    --show-omitted-dirs --show-snapshot-field-ranges --show-transformed-names,--show-stored-names --totals? --utc
    -v,--verbose --warning= -w,--interactive,--confirmation -o --restrict --usage --version`,
  // gzip 1.12
  "gzip,gunzip": `* -c,--stdout -d,--decompress -f,--force -h,--help -k,--keep -l,--list -L,--license -n,--no-name -N,--name
    -q,--quiet -r,--recursive --rsyncable -S,--suffix= --synchronous -t,--test -v,--verbose -V,--version -1,--fast
    -9,--best`,
  // patch 2.7.6
  "patch": `* -p,--strip= -F,--fuzz= -l,--ignore-whitespace -c,--context -e,--ed -n,--normal -u,--unified -N,--forward
    -R,--reverse -i,--input= -o,--output= -r,--reject-file= -D,--ifdef= --merge -E,--remove-empty-files -Z,--set-utc
    -T,--set-time --quoting-style= -b,--backup --backup-if-mismatch --no-backup-if-mismatch -V,--version-control=
    -B,--prefix= -Y,--basename-prefix= -z,--suffix= -g,--get= -t,--batch -f,--force -s,--quiet --verbose --dry-run
    --posix -d,--directory= --reject-format= --binary --read-only= -v,--version --help`,
  // xargs 4.9.0
  "xargs": `* -0,--null -a,--arg-file= -d,--delimiter= -E= -e,--eof? -I= -i,--replace? -L,--max-lines= -l? -n,--max-args=
    -o,--open-tty -P,--max-procs= -p,--interactive --process-slot-var= -r,--no-run-if-empty -s,--max-chars=
    --show-limits -t,--verbose -x,--exit --help --version`,
  // env 9.1
  "env": `* -i,--ignore-environment -0,--null -u,--unset= -C,--chdir= -S,--split-string= --block-signal? --default-signal?
    --ignore-signal? --list-signal-handling -v,--debug --help --version`,
  // timeout 9.1
  "timeout,gtimeout": `* --preserve-status --foreground -k,--kill-after= -s,--signal= -v,--verbose --help --version`,
  // nice 9.1
  "nice": `* -n,--adjustment= --help --version`,
  // ionice 2.38.1
  "ionice": `* -c,--class= -n,--classdata= -p,--pid= -P,--pgid= -t,--ignore -u,--uid= -h,--help -V,--version`,
  // stdbuf 9.1
  "stdbuf": `* -i,--input= -o,--output= -e,--error= --help --version`,
  // flock 2.38.1
  "flock": `* -s,--shared -x,--exclusive -u,--unlock -n,--nonblock -w,--timeout= -E,--conflict-exit-code= -o,--close
    -c,--command= -F,--no-fork --verbose -h,--help -V,--version`,
  // unshare 2.38.1
  "unshare": `* -m,--mount? -u,--uts? -i,--ipc? -n,--net? -p,--pid? -U,--user? -C,--cgroup? -T,--time? -f,--fork --map-user=
    --map-group= -r,--map-root-user -c,--map-current-user --map-auto --map-users= --map-groups= --kill-child?
    --mount-proc? --propagation= --setgroups= --keep-caps -R,--root= -w,--wd= -S,--setuid= -G,--setgid= --monotonic=
    --boottime= -h,--help -V,--version`,
  // psql 15.18
  "psql": `* -c,--command= -d,--dbname= -f,--file= -l,--list -v,--set,--variable= -V,--version -X,--no-psqlrc -1
    -a,--echo-all -b,--echo-errors -e,--echo-queries -E,--echo-hidden -L,--log-file= -n,--no-readline -o,--output=
    -q,--quiet -s,--single-step -S,--single-line -A,--no-align --csv -F,--field-separator= -H,--html -P,--pset=
    -R,--record-separator= -t,--tuples-only -T,--table-attr= -x,--expanded -z,--field-separator-zero
    -0,--record-separator-zero -h,--host= -p,--port= -U,--username= -w,--no-password -W,--password --help?`,
  // pg_dump 15.18
  "pg_dump": `* -f,--file= -F,--format= -j,--jobs= -v,--verbose -V,--version -Z,--compress= --lock-wait-timeout= --no-sync
    -a,--data-only -b,--blobs -B,--no-blobs -c,--clean -C,--create -e,--extension= -E,--encoding= -n,--schema=
    -N,--exclude-schema= -O,--no-owner -s,--schema-only -S,--superuser= -t,--table= -T,--exclude-table=
    -x,--no-privileges --binary-upgrade --column-inserts --disable-dollar-quoting --disable-triggers
    --enable-row-security --exclude-table-data= --extra-float-digits= --if-exists --include-foreign-data= --inserts
    --load-via-partition-root --no-comments --no-publications --no-security-labels --no-subscriptions
    --no-table-access-method --no-tablespaces --no-toast-compression --no-unlogged-table-data
    --on-conflict-do-nothing --quote-all-identifiers --restrict-key= --rows-per-insert= --section=
    --serializable-deferrable --snapshot= --strict-names --use-set-session-authorization -d,--dbname= -h,--host=
    -p,--port= -U,--username= -w,--no-password -W,--password --role=`,
  // pg_restore 15.18
  "pg_restore": `* -d,--dbname= -f,--file= -F,--format= -l,--list -v,--verbose -V,--version -a,--data-only -c,--clean -C,--create
    -e,--exit-on-error -I,--index= -j,--jobs= -L,--use-list= -n,--schema= -N,--exclude-schema= -O,--no-owner
    -P,--function= -s,--schema-only -S,--superuser= -t,--table= -T,--trigger= -x,--no-privileges
    -1,--single-transaction --disable-triggers --enable-row-security --if-exists --no-comments
    --no-data-for-failed-tables --no-publications --no-security-labels --no-subscriptions --no-table-access-method
    --no-tablespaces --restrict-key= --section= --strict-names --use-set-session-authorization -h,--host= -p,--port=
    -U,--username= -w,--no-password -W,--password --role=`,
  // dropdb 15.18
  "dropdb": `* -e,--echo -f,--force -i,--interactive -V,--version --if-exists -h,--host= -p,--port= -U,--username=
    -w,--no-password -W,--password --maintenance-db=`,
  // createdb 15.18
  "createdb": `* -D,--tablespace= -e,--echo -E,--encoding= -l,--locale= --lc-collate= --lc-ctype= --icu-locale=
    --locale-provider= -O,--owner= -S,--strategy= -T,--template= -V,--version -h,--host= -p,--port= -U,--username=
    -w,--no-password -W,--password --maintenance-db=`,
  // mysql 15.1
  "mysql,mariadb": `* --print-defaults --no-defaults --defaults-file= --defaults-extra-file= --defaults-group-suffix= -I,--help
    --abort-source-on-error --auto-rehash -A,--no-auto-rehash --auto-vertical-output -B,--batch --binary-as-hex
    --binary-mode --character-sets-dir= --column-names -N,--skip-column-names --column-type-info -c,--comments
    -C,--compress --connect-expired-password --connect-timeout= -D,--database= -#,--debug? --debug-check
    -T,--debug-info --default-auth= --default-character-set= --delimiter= --enable-cleartext-plugin -e,--execute=
    -f,--force -h,--host= -H,--html -i,--ignore-spaces --init-command= --line-numbers -L,--skip-line-numbers
    --local-infile --max-allowed-packet= --max-join-size= -G,--named-commands --net-buffer-length= -b,--no-beep
    -o,--one-database --pager? -p,--password? --plugin-dir= -P,--port= --print-query-on-error --progress-reports
    --prompt= --protocol= -q,--quick --quick-max-column-width= -r,--raw --reconnect -U --safe-updates --i-am-a-dummy
    --sandbox --secure-auth --select-limit= --server-arg= --show-warnings --sigint-ignore -s,--silent -S,--socket=
    --ssl --ssl-ca= --ssl-capath= --ssl-cert= --ssl-cipher= --ssl-key= --ssl-crl= --ssl-crlpath= --tls-version=
    --ssl-verify-server-cert -t,--table --tee= -n,--unbuffered -u,--user= -v,--verbose -V,--version -E,--vertical
    -w,--wait -X,--xml`,
  // mysqldump 10.19
  "mysqldump,mariadb-dump": `* --print-defaults --no-defaults --defaults-file= --defaults-extra-file= --defaults-group-suffix=
    -A,--all-databases -Y,--all-tablespaces -y,--no-tablespaces --add-drop-database --add-drop-table
    --add-drop-trigger --add-locks --allow-keywords --apply-slave-statements --as-of= --character-sets-dir=
    -i,--comments --compatible= --compact -c,--complete-insert -C,--compress --copy-s3-tables -a,--create-options
    -B,--databases -#,--debug? --debug-check --debug-info --default-character-set= --delayed-insert
    --delete-master-logs -K,--disable-keys --dump-date -H,--dump-history --dump-slave? -E,--events
    -e,--extended-insert --fields-terminated-by= --fields-enclosed-by= --fields-optionally-enclosed-by=
    --fields-escaped-by= -F,--flush-logs --flush-privileges -f,--force --gtid --header --hex-blob -h,--host=
    --ignore-database= --ignore-table-data= --ignore-table= --include-master-host-port --insert-ignore
    --lines-terminated-by= -x,--lock-all-tables -l,--lock-tables --log-error= --log-queries --master-data?
    --max-allowed-packet= --max-statement-time= --net-buffer-length= --no-autocommit -n,--no-create-db
    -t,--no-create-info -d,--no-data --no-data-med -N,--no-set-names --opt --order-by-primary --order-by-size
    -p,--password? -P,--port= --protocol= -q,--quick -Q,--quote-names --replace -r,--result-file= -R,--routines
    --set-charset --single-transaction --skip-opt -S,--socket= --ssl --ssl-ca= --ssl-capath= --ssl-cert=
    --ssl-cipher= --ssl-key= --ssl-crl= --ssl-crlpath= --tls-version= --ssl-verify-server-cert --system= -T,--tab=
    --tables --triggers --tz-utc -u,--user= -v,--verbose -V,--version -w,--where= -X,--xml --plugin-dir=
    --default-auth= --galera-info`,
  // mysqladmin 10.0
  "mysqladmin,mariadb-admin": `* --print-defaults --no-defaults --defaults-file= --defaults-extra-file= --defaults-group-suffix= -c,--count=
    --debug-check --debug-info -f,--force -C,--compress --character-sets-dir= --default-character-set= -h,--host=
    -l,--local -b,--no-beep -p,--password? -P,--port= --protocol= -r,--relative -s,--silent -S,--socket= -i,--sleep=
    --ssl --ssl-ca= --ssl-capath= --ssl-cert= --ssl-cipher= --ssl-key= --ssl-crl= --ssl-crlpath= --tls-version=
    --ssl-verify-server-cert -u,--user= -v,--verbose -V,--version -E,--vertical -w,--wait? --connect-timeout=
    --shutdown-timeout= --wait-for-all-slaves --plugin-dir= --default-auth=`,
  // wget 1.21.3
  "wget": `* -V,--version -h,--help -b,--background -e,--execute= -o,--output-file= -a,--append-output= -d,--debug -q,--quiet
    -v,--verbose -nv,--no-verbose --report-speed= -i,--input-file= -F,--force-html -B,--base= --config= --no-config
    --rejected-log= -t,--tries= --retry-connrefused --retry-on-http-error= -O,--output-document= -nc,--no-clobber
    --no-netrc -c,--continue --start-pos= --progress= --show-progress -N,--timestamping --no-if-modified-since
    --no-use-server-timestamps -S,--server-response --spider -T,--timeout= --dns-timeout= --connect-timeout=
    --read-timeout= -w,--wait= --waitretry= --random-wait --no-proxy -Q,--quota= --bind-address= --limit-rate=
    --no-dns-cache --restrict-file-names= --ignore-case -4,--inet4-only -6,--inet6-only --prefer-family= --user=
    --password= --ask-password --use-askpass= --no-iri --local-encoding= --remote-encoding= --unlink --xattr
    -nd,--no-directories -x,--force-directories -nH,--no-host-directories --protocol-directories
    -P,--directory-prefix= --cut-dirs= --http-user= --http-password= --no-cache --default-page=
    -E,--adjust-extension --ignore-length --header= --compression= --max-redirect --proxy-user= --proxy-password=
    --referer= --save-headers -U,--user-agent= --no-http-keep-alive --no-cookies --load-cookies= --save-cookies=
    --keep-session-cookies --post-data= --post-file= --method= --body-data= --body-file= --content-disposition
    --content-on-error --auth-no-challenge --secure-protocol= --https-only --no-check-certificate --certificate=
    --certificate-type= --private-key= --private-key-type= --ca-certificate= --ca-directory= --crl-file=
    --pinnedpubkey= --ciphers= --no-hsts --hsts-file --ftp-user= --ftp-password= --no-remove-listing --no-glob
    --no-passive-ftp --preserve-permissions --retr-symlinks --ftps-implicit --ftps-resume-ssl
    --ftps-clear-data-connection --ftps-fallback-to-ftp --warc-file= --warc-header= --warc-max-size= --warc-cdx
    --warc-dedup= --no-warc-compression --no-warc-digests --no-warc-keep-log --warc-tempdir= -r,--recursive
    -l,--level= --delete-after -k,--convert-links --convert-file-only --backups= -K,--backup-converted -m,--mirror
    -p,--page-requisites --strict-comments -A,--accept= -R,--reject= --accept-regex= --reject-regex= --regex-type=
    -D,--domains= --exclude-domains= --follow-ftp --follow-tags= --ignore-tags= -H,--span-hosts -L,--relative
    -I,--include-directories= --trust-server-names -X,--exclude-directories= -np,--no-parent`,
  // rsync 3.5.0
  "rsync": `--verbose,-v --info= --debug= --stderr= --quiet,-q --no-motd --checksum,-c --archive,-a --recursive,-r
    --inc-recursive,--i-r --no-inc-recursive --no-i-r --relative,-R --no-implied-dirs --backup,-b --backup-dir=
    --suffix= --update,-u --inplace --dirs,-d --old-dirs --old-d --mkpath --links,-l --copy-links,-L
    --copy-unsafe-links --safe-links --insecure-links --confine-root= --munge-links --copy-dirlinks,-k
    --keep-dirlinks,-K --hard-links,-H --perms,-p --executability,-E --chmod= --acls,-A --xattrs,-X --owner,-o
    --group,-g --devices --copy-devices --write-devices --specials --drop-D -D --times,-t --atimes,-U --open-noatime
    --crtimes,-N --omit-dir-times,-O --omit-link-times,-J --super --fake-super --sparse,-S --preallocate
    --dry-run,-n --whole-file,-W --no-whole-file,--no-W --checksum-choice= --one-file-system,-x --block-size,-B=
    --rsh,-e= --rsync-path= --existing --ignore-non-existing --ignore-existing --remove-source-files --del --delete
    --delete-before --delete-during --delete-delay --delete-after --delete-excluded --ignore-missing-args
    --delete-missing-args --ignore-errors --force --max-delete= --max-size= --min-size= --max-alloc= --partial
    --partial-dir= --delay-updates --prune-empty-dirs,-m --numeric-ids --usermap= --groupmap= --chown= --timeout=
    --contimeout= --ignore-times,-I --size-only --modify-window,-@= --temp-dir,-T= --fuzzy,-y --compare-dest=
    --copy-dest= --link-dest= --compress,-z --compress-choice= --compress-level= --compress-threads=
    --skip-compress= --cvs-exclude,-C --filter,-f= -F --exclude= --exclude-from= --include= --include-from=
    --files-from= --from0,-0 --old-args --secluded-args,-s --trust-sender --copy-as= --address= --port= --sockopts=
    --blocking-io --outbuf= --stats --8-bit-output,-8 --progress -P --itemize-changes,-i --remote-option,-M=
    --out-format= --log-file= --log-file-format= --password-file= --early-input= --list-only --bwlimit=
    --stop-after= --stop-at= --fsync --write-batch= --only-write-batch= --read-batch= --protocol= --iconv=
    --checksum-seed= --ipv4,-4 --ipv6,-6 --version,-V -h,--human-readable --help --append --append-verify`,
  // redis-cli 7.0.15
  "redis-cli,valkey-cli,keydb-cli": `-h= -p= -s= -a= --user= --pass= --askpass -u= -r= -i= -n= -2 -3 -x -X -d= -D= -c -e --tls --sni= --cacert=
    --cacertdir= --insecure --cert= --key= --tls-ciphers= --tls-ciphersuites= --raw --no-raw --quoted-input --csv
    --json --quoted-json --show-pushes= --stat --latency --latency-history --latency-dist --lru-test= --replica
    --rdb= --functions-rdb= --pipe --pipe-timeout= --bigkeys --memkeys --memkeys-samples= --hotkeys --scan
    --pattern= --quoted-pattern= --intrinsic-latency= --eval= --ldb --ldb-sync-mode --cluster= --verbose
    --no-auth-warning --help --version`,
  // curl 7.88.1
  "curl": `* --abstract-unix-socket= --alt-svc= --anyauth -a,--append --aws-sigv4= --basic --cacert= --capath= -E,--cert=
    --cert-status --cert-type= --ciphers= --compressed --compressed-ssh -K,--config= --connect-timeout=
    --connect-to= -C,--continue-at= -b,--cookie= -c,--cookie-jar= --create-dirs --create-file-mode= --crlf
    --crlfile= --curves= -d,--data= --data-ascii= --data-binary= --data-raw= --data-urlencode= --delegation=
    --digest -q,--disable --disable-eprt --disable-epsv --disallow-username-in-url --dns-interface= --dns-ipv4-addr=
    --dns-ipv6-addr= --dns-servers= --doh-cert-status --doh-insecure --doh-url= -D,--dump-header= --egd-file=
    --engine= --etag-compare= --etag-save= --expect100-timeout= -f,--fail --fail-early --fail-with-body
    --false-start -F,--form= --form-escape --form-string= --ftp-account= --ftp-alternative-to-user=
    --ftp-create-dirs --ftp-method= --ftp-pasv -P,--ftp-port= --ftp-pret --ftp-skip-pasv-ip --ftp-ssl-ccc
    --ftp-ssl-ccc-mode= --ftp-ssl-control -G,--get -g,--globoff --happy-eyeballs-timeout-ms= --haproxy-protocol
    -I,--head -H,--header= -h,--help= --hostpubmd5= --hostpubsha256= --hsts= --http0.9 -0,--http1.0 --http1.1
    --http2 --http2-prior-knowledge --http3 --http3-only --ignore-content-length -i,--include -k,--insecure
    --interface= -4,--ipv4 -6,--ipv6 --json= -j,--junk-session-cookies --keepalive-time= --key= --key-type= --krb=
    --libcurl= --limit-rate= -l,--list-only --local-port= -L,--location --location-trusted --login-options=
    --mail-auth= --mail-from= --mail-rcpt= --mail-rcpt-allowfails -M,--manual --max-filesize= --max-redirs=
    -m,--max-time= --metalink --negotiate -n,--netrc --netrc-file= --netrc-optional -:,--next --no-alpn
    -N,--no-buffer --no-clobber --no-keepalive --no-npn --no-progress-meter --no-sessionid --noproxy= --ntlm
    --ntlm-wb --oauth2-bearer= -o,--output= --output-dir= -Z,--parallel --parallel-immediate --parallel-max= --pass=
    --path-as-is --pinnedpubkey= --post301 --post302 --post303 --preproxy= -#,--progress-bar --proto=
    --proto-default= --proto-redir= -x,--proxy= --proxy-anyauth --proxy-basic --proxy-cacert= --proxy-capath=
    --proxy-cert= --proxy-cert-type= --proxy-ciphers= --proxy-crlfile= --proxy-digest --proxy-header=
    --proxy-insecure --proxy-key= --proxy-key-type= --proxy-negotiate --proxy-ntlm --proxy-pass=
    --proxy-pinnedpubkey= --proxy-service-name= --proxy-ssl-allow-beast --proxy-ssl-auto-client-cert
    --proxy-tls13-ciphers= --proxy-tlsauthtype= --proxy-tlspassword= --proxy-tlsuser= --proxy-tlsv1 -U,--proxy-user=
    --proxy1.0= -p,--proxytunnel --pubkey= -Q,--quote= --random-file= -r,--range= --rate= --raw -e,--referer=
    -J,--remote-header-name -O,--remote-name --remote-name-all -R,--remote-time --remove-on-error -X,--request=
    --request-target= --resolve= --retry= --retry-all-errors --retry-connrefused --retry-delay= --retry-max-time=
    --sasl-authzid= --sasl-ir --service-name= -S,--show-error -s,--silent --socks4= --socks4a= --socks5=
    --socks5-basic --socks5-gssapi --socks5-gssapi-nec --socks5-gssapi-service= --socks5-hostname= -Y,--speed-limit=
    -y,--speed-time= --ssl --ssl-allow-beast --ssl-auto-client-cert --ssl-no-revoke --ssl-reqd
    --ssl-revoke-best-effort -2,--sslv2 -3,--sslv3 --stderr= --styled-output --suppress-connect-headers
    --tcp-fastopen --tcp-nodelay -t,--telnet-option= --tftp-blksize= --tftp-no-options -z,--time-cond= --tls-max=
    --tls13-ciphers= --tlsauthtype= --tlspassword= --tlsuser= -1,--tlsv1 --tlsv1.0 --tlsv1.1 --tlsv1.2 --tlsv1.3
    --tr-encoding --trace= --trace-ascii= --trace-time --unix-socket= -T,--upload-file= --url= --url-query=
    -B,--use-ascii -u,--user= -A,--user-agent= -v,--verbose -V,--version -w,--write-out= --xattr`,
  // sqlite3 3.40.1
  "sqlite3,sqlite,sqlcipher": `-A= -append -ascii -bail -batch -box -column -cmd= -csv -deserialize -echo -init= -help -html -interactive -json
    -line -list -lookaside= -markdown -maxsize= -memtrace -mmap= -newline= -nofollow -nonce= -nullvalue= -pagecache=
    -quote -readonly -safe -separator= -stats -table -tabs -version -vfs= -zip`,
  // terraform 1.11.4
  "terraform,tofu,opentofu,tflocal": `-chdir= -help -version -backend -backend-config= -force-copy -from-module= -get -input -lock -lock-timeout=
    -no-color -json -reconfigure -migrate-state -upgrade -lockfile= -ignore-remote-version -test-directory=
    -no-tests -destroy -refresh-only -refresh -replace= -target= -var= -var-file= -compact-warnings
    -detailed-exitcode -generate-config-out= -out= -parallelism= -auto-approve -backup= -state-out= -list -write
    -diff -check -recursive -force -update -draw-cycles -type= -module-depth= -config= -raw -allow-missing
    -cloud-run= -filter= -verbose -plugin-dir=`,
  // gh 2.102.0
  "gh": `--help --version --clipboard --git-protocol= -h= --insecure-storage --scopes= --skip-ssh-key --web --with-token
    --remove-scopes= --reset-scopes --force --active --jq,-q= --show-token --actions --blame -b= --branch=
    --no-browser --projects --releases -R,--repo= --settings --wiki --codespace= --insiders --repo-owner= --expand
    --profile= --recursive --default-permissions --devcontainer-path= --display-name= --idle-timeout= --location=
    --machine= --retention-period= --all,--succeed-on-no-caches --days= -o= --org= -L,--limit= --follow
    --all-interfaces --full --config --debug --debug-file= --server-port= --body= --body-file= --category= --label=
    --title= --after= --answered -A= --author= --order= -S= --search= --sort= --state= --delete --edit --yes
    --add-label= --remove-label= --desc= --filename= --public --add= --filter= --include-content --secret
    --allow-escape-sequences --files --raw --assignee= --attach= --blocked-by= --blocking= --editor --milestone=
    --parent= --project= --recover= -T= --type= --app= --mention= --duplicate-of= --reason= --create-if-none
    --delete-last --edit-last --base,-B= --branch-repo= --checkout --list --name= --worktree= --add-assignee=
    --add-blocked-by= --add-blocking= --add-project= --add-sub-issue= --remove-assignee= --remove-blocked-by=
    --remove-blocking= --remove-milestone --remove-parent --remove-project= --remove-sub-issue= --remove-type
    --draft --dry-run --fill --fill-first --fill-verbose -H= --head= --no-maintainer-edit --reviewer=
    --conflict-status --detach --recurse-submodules --fail-fast --interval= --required --watch --delete-branch
    --color= --exclude= --name-only --patch --add-reviewer= --remove-reviewer= --admin --author-email= --auto
    --disable-auto --match-head-commit= --merge --rebase --squash --subject= --undo --approve --request-changes
    --format= --owner= --drafts --source-owner= --target-owner= --description= --readme= --visibility= --data-type=
    --single-select-options= --id= --url= --clear --date= --field-id= --iteration-id= --number= --project-id=
    --single-select-option-id= --text= --value --query= --team= --discussion-category= --fail-on-no-commits
    --generate-notes --latest --notes= --notes-file= --notes-from-tag --notes-start-tag= --prerelease --target=
    --verify-tag --exclude-drafts --exclude-pre-releases -O= --cleanup-tag -y --archive= --clobber -D,--dir=
    --output= --pattern= --skip-existing --tag= --add-readme --clone --disable-issues --disable-wiki -g,--gitignore=
    --homepage= --include-all-branches --internal --license= --private --push --archived --fork --language=
    --no-archived --topic= --numeric --no-upstream --upstream-remote-name= --allow-write
    --accept-visibility-change-consequences --add-topic= --allow-forking --allow-update-branch --default-branch=
    --delete-branch-on-merge --enable-advanced-security --enable-auto-merge --enable-discussions --enable-issues
    --enable-merge-commit --enable-projects --enable-rebase-merge --enable-secret-scanning
    --enable-secret-scanning-push-protection --enable-squash-merge --enable-wiki --remove-topic=
    --squash-merge-commit-message= --default-branch-only --fork-name= --remote-name= --ref= --unset --view --agent=
    --allow-hidden-dirs --from-local --pin= --scope= --upstream --fix --page= --unpin -k,--key= --created= --event=
    --workflow= --failed -j,--job= --attempt= --exit-status --log --log-failed --verbose --compact --raw-field=
    --yaml --custom-agent= --from-file= --cache= --header= --include --input= -X,--method= --paginate --preview=
    --silent --slurp --digest-alg= --predicate-type= --tuf-root= --tuf-url= --verify-only --bundle=
    --bundle-from-oci --cert-identity= --cert-identity-regex= --cert-oidc-issuer= --custom-trusted-root=
    --deny-self-hosted-runners --no-public-good --signer-digest= --signer-repo= --signer-workflow= --source-digest=
    --source-ref= --host= --single-column --precompiled= --default --parents --extension= --match= --size=
    --author-date= --author-name= --committer= --committer-date= --committer-email= --committer-name= --hash=
    --tree= --commenter= --include-prs --interactions= --involves= --locked --mentions= --no-assignee --no-label
    --no-milestone --no-project --reactions= --search-type= --team-mentions= --updated= --checks= --merged
    --merged-at= --review= --review-requested= --reviewed-by= --followers= --forks= --good-first-issues=
    --help-wanted-issues= --include-forks= --number-topics= --stars= --env= --env-file= --no-repos-selected
    --no-store --repos=`,
  // docker 28.2.2
  "docker": `--config= -c= --context= -D,--debug --host= --log-level= --tls --tlscacert= --tlscert= --tlskey= --tlsverify
    --version --add-host= --annotation= --blkio-weight= --blkio-weight-device= --cap-add= --cap-drop=
    --cgroup-parent= --cgroupns= --cidfile= --cpu-count= --cpu-percent= --cpu-period= --cpu-quota= --cpu-rt-period=
    --cpu-rt-runtime= --cpu-shares= --cpus= --cpuset-cpus= --cpuset-mems= --detach --detach-keys= --device=
    --device-cgroup-rule= --device-read-bps= --device-read-iops= --device-write-bps= --device-write-iops=
    --disable-content-trust --dns= --dns-option= --dns-search= --domainname= --entrypoint= -e,--env= --env-file=
    --expose= --gpus= --group-add= --health-cmd= --health-interval= --health-retries= --health-start-interval=
    --health-start-period= --health-timeout= --help -h,--hostname= --init --interactive --io-maxbandwidth=
    --io-maxiops= --ip= --ip6= --ipc= --isolation= --kernel-memory= --label= --label-file= --link-local-ip=
    --log-driver= --log-opt= --mac-address= -m= --memory= --memory-reservation= --memory-swap= --memory-swappiness=
    --mount= --name= --network= --network-alias= --no-healthcheck --oom-kill-disable --oom-score-adj= --pid=
    --pids-limit= --platform= --privileged --publish= -P,--publish-all -q,--quiet --read-only --restart= --rm
    --runtime= --security-opt= --shm-size= --sig-proxy --stop-signal= --stop-timeout= --storage-opt= --sysctl=
    --tmpfs= --tty --ulimit= --use-api-socket -u= --user= --userns= --uts= --volume= --volume-driver=
    --volumes-from= -w,--workdir= --all --filter= --format= -n= --last= --latest --no-trunc --size --build-arg=
    --cache-from= --compress --file= --force-rm --iidfile= --no-cache --squash --tag= --target= --all-tags --digests
    --tree --password= --password-stdin --username= --limit= --force --keep-storage= --checkpoint-dir=
    --leave-running --no-stdin --author= --change= --message= --pause --archive -L,--follow-link -o= --output=
    --signal= --details --follow --since= --tail= --timestamps --until= --timeout= --volumes --checkpoint=
    --no-stream --description= --docker= --from= --human --input= --no-prune --arch= --os= --os-features=
    --os-version= --variant= --amend --insecure --verbose --purge --alias= --driver-opt= --gw-priority= --attachable
    --aux-address= --config-from= --config-only --driver= --gateway= --ingress --internal --ip-range= --ipam-driver=
    --ipam-opt= --ipv4 --ipv6 --opt= --scope= --subnet= --disable --grant-all-permissions --skip-remote-check --dir=
    --key= --pretty -y,--yes --local --availability= --group= --limit-bytes= --required-bytes= --secret= --sharing=
    --topology-preferred= --topology-required= --type= --cluster --template-driver= --no-resolve --label-add=
    --label-rm= --role= --constraint= --container-label= --credential-spec= --endpoint-mode= --generic-resource=
    --limit-cpu= --limit-memory= --limit-pids= --max-concurrent= --mode= --no-resolve-image --placement-pref=
    --replicas= --replicas-max-per-node= --reserve-cpu= --reserve-memory= --restart-condition= --restart-delay=
    --restart-max-attempts= --restart-window= --rollback-delay= --rollback-failure-action=
    --rollback-max-failure-ratio= --rollback-monitor= --rollback-order= --rollback-parallelism= --stop-grace-period=
    --update-delay= --update-failure-action= --update-max-failure-ratio= --update-monitor= --update-order=
    --update-parallelism= --with-registry-auth --no-task-ids --raw --args= --config-add= --config-rm=
    --constraint-add= --constraint-rm= --container-label-add= --container-label-rm= --dns-add= --dns-option-add=
    --dns-option-rm= --dns-rm= --dns-search-add= --dns-search-rm= --env-add= --env-rm= --generic-resource-add=
    --generic-resource-rm= --group-rm= --host-add= --host-rm= --image= --mount-add= --mount-rm= --network-add=
    --network-rm= --placement-pref-add= --placement-pref-rm= --publish-add= --publish-rm= --rollback --secret-add=
    --secret-rm= --sysctl-add= --sysctl-rm= --ulimit-add= --ulimit-rm= --compose-file= --skip-interpolation --prune
    --resolve-image= --ca-cert= --ca-key= --cert-expiry= --external-ca= --rotate --advertise-addr= --autolock
    --data-path-addr= --data-path-port= --default-addr-pool= --default-addr-pool-mask-length=
    --dispatcher-heartbeat= --force-new-cluster --listen-addr= --max-snapshots= --snapshot-interval=
    --task-history-limit= --token=`,
  // uv 0.12.21
  "uv,uvx": `-n,--no-cache --cache-dir= --managed-python --no-managed-python --no-python-downloads -q,--quiet -v,--verbose
    --color= --system-certs --offline --allow-insecure-host= --no-progress --directory= --project= --config-file=
    --no-config -h,--help -V -u,--username= --password= -t= --token= --keyring-provider= --extra= --all-extras
    --no-extra= --no-dev --only-dev --group= --no-group= --no-default-groups --only-group= --all-groups --module
    --no-editable --no-editable-package= --exact --env-file= --no-env-file -w,--with= --with-editable=
    --with-requirements= --isolated --active --no-sync --locked --frozen -s --gui-script --all-packages --no-project
    --python-platform= --index= --default-index= -i= --index-url= --extra-index-url= --find-links= --no-index
    --index-strategy= -U,--upgrade -P,--upgrade-package= --upgrade-group= --resolution= --prerelease=
    --prerelease-package= --fork-strategy= --exclude-newer= --exclude-newer-package= --no-sources
    --no-sources-package= --reinstall --reinstall-package= --link-mode= --compile-bytecode -C,--config-setting=
    --config-settings-package= --no-build-isolation --no-build-isolation-package= --no-build --no-build-package=
    --no-binary-package= --refresh --refresh-package= -p= --python= --name= --bare --no-package --app --lib
    --description= --no-description --vcs= --build-backend= --no-readme --author-from= --no-pin-python
    --no-workspace --requirements= --constraints= --marker= --dev --optional= --raw --bounds= --rev= --tag=
    --branch= --lfs --workspace --no-install-project --no-install-workspace --no-install-local --no-install-package=
    --bump= --dry-run --short --output-format= --inexact --check --check-exists --format= --prune= --no-annotate
    --no-header --emit-index-url --emit-find-links --no-hashes -o= --output-file= --no-emit-project
    --no-emit-workspace --no-emit-local --no-emit-package= --universal -d,--depth= --no-dedupe --invert --outdated
    --show-sizes --python-version= --diff --fix --ty-version= --ignore= --ignore-until-fixed= --service-format=
    --service-url= --from= -b,--build-constraints= --overrides= --torch-backend= --with-executables-from=
    --excludes= --force --all --config-setting-package= --show-paths --show-version-specifiers --show-with
    --show-extras --show-python --bin --all-versions --all-platforms --all-arches --only-installed --only-downloads
    --show-urls --python-downloads-json-url= --install-dir= --no-bin --no-registry --mirror= --pypy-mirror=
    --default --system --show-version --resolve-links --resolved --global --rm --cert= --no-deps --no-strip-extras
    --no-strip-markers --annotation-style= --custom-compile-command= --generate-hashes --only-binary=
    --emit-build-options --emit-index-annotation --require-hashes --no-verify-hashes --break-system-packages
    --no-break-system-packages --target= --prefix= --allow-empty-requirements --no-allow-empty-requirements --strict
    --user --exclude-editable --exclude= --path= --files --seed --clear --allow-existing --prompt=
    --system-site-packages --relocatable --out-dir= --sdist --wheel --no-build-logs --force-pep517
    --no-create-gitignore --trusted-publishing= --publish-url= --check-url= --no-attestations --sync --paths
    --scripts --ci -H,--human`,
  // kubectl 1.32.4
  "kubectl,oc,kubecolor": `--allow-missing-template-keys --edit --field-manager= --filename= -k,--kustomize= -o,--output= -R,--recursive
    --save-config -l= --selector= --show-managed-fields --template= --windows-line-endings --aggregation-rule=
    --non-resource-url= --resource= --resource-name= --verb= --clusterrole= --group= --serviceaccount= --user=
    --append-hash --from-env-file= --from-file= --from-literal= --image= --restart= --schedule= --port=
    -r,--replicas= --rule= --default-backend= --class= --from= --max-unavailable= --min-available= --description=
    --global-default --preemption-policy= --value= --hard= --scopes= --role= --docker-email= --docker-password=
    --docker-server= --docker-username= --type= --cert= --key= --clusterip= --tcp= --external-name= --node-port=
    --audience= --bound-object-kind= --bound-object-name= --bound-object-uid= --duration= --cluster-ip=
    --external-ip= --labels= --load-balancer-ip= --name= --override-type= --overrides= --protocol=
    --session-affinity= --target-port= --annotations= --attach --command --env,-e= --expose --force --grace-period=
    --image-pull-policy= --leave-stdin-open --pod-running-timeout= --privileged -q,--quiet --rm -i --stdin
    --timeout= -t,--tty --wait --all -c= --keys= --list --local --overwrite --resolve --limits= --requests=
    --resource-version= --api-version= -A,--all-namespaces --chunk-size= --field-selector= --ignore-not-found
    -L,--label-columns= --no-headers --output-watch-events --server-print --show-kind --show-labels --sort-by=
    --subresource= --watch --watch-only --output-patch --interactive --now --revision= --to-revision=
    --current-replicas= --cpu-percent= --max= --min= --namespaces= --output-directory= --show-capacity
    --use-protocol-buffers --sum --delete-emptydir-data --disable-eviction --ignore-daemonsets --pod-selector=
    --skip-wait-for-delete-timeout= --show-events --all-containers --all-pods --container= --follow --ignore-errors
    --insecure-skip-tls-verify-backend --limit-bytes= --max-log-requests= --previous --since= --since-time= --tail=
    --timestamps --address= --accept-hosts= --accept-paths= --api-prefix= --append-server-path --disable-filter
    --keepalive= --reject-methods= --reject-paths= -u,--unix-socket= --www= -P,--www-prefix= --no-preserve
    --retries= --remove-extra-permissions --remove-extra-subjects --arguments-only --copy-to= --custom=
    --keep-annotations --keep-init-containers --keep-labels --keep-liveness --keep-readiness --keep-startup
    --profile= --replace --same-node --set-image= --share-processes --target= --for= --types= --concurrency=
    --force-conflicts --prune --prune-allowlist= --server-side --openapi-patch --create-annotation --patch=
    --patch-file= --as-current-user --enable-alpha-plugins --enable-helm --helm-api-versions= --helm-command=
    --helm-debug --helm-kube-version= --load-restrictor= --mount= --network --network-name= --api-group= --cached
    --categories= --namespaced --verbs= --set-raw-bytes --certificate-authority= --embed-certs
    --insecure-skip-tls-verify --proxy-url= --server,-s= --tls-server-name= --cluster= --current --namespace,-n=
    --client-certificate= --token= --username= --auth-provider= --auth-provider-arg= --client-key=
    --exec-api-version= --exec-arg= --exec-command= --exec-env= --exec-interactive-mode= --exec-provide-cluster-info
    --password= --flatten --merge --minify --name-only --client --as= --as-group= --as-uid= --cache-dir= --context=
    --disable-compression --kubeconfig= --log-flush-frequency= --match-server-version --profile-output=
    --request-timeout= -v,--v= --vmodule= --warnings-as-errors --cascade? --dry-run? --validate?`,
  // npm 11.19.1
  "npm,npx": `* --json --otp= --registry= --scope= --auth-type= -a,--all --allow-scripts-pending --no-allow-scripts-pin
    --audit-level= --dry-run -f,--force --package-lock-only --no-package-lock --omit= --include=
    --foreground-scripts --ignore-scripts --include-attestations -w,--workspace= --workspaces
    --include-workspace-root --install-links --no-browser --cache= --install-strategy= --legacy-bundling
    --global-style --strict-peer-deps --allow-directory= --allow-file= --allow-git= --allow-remote= --allow-scripts=
    --strict-allow-scripts --dangerously-allow-all-scripts --no-audit --no-bin-links --no-fund -g,--global --editor=
    -L,--location= -l,--long --diff= --diff-name-only --diff-unified= --diff-ignore-all-space --diff-no-prefix
    --diff-src-prefix= --diff-dst-prefix= --diff-text --tag= --package= -c,--call= --shell= --unicode --which=
    --viewer= --init-author-name= --init-author-url= --init-license= --init-module= --init-type= --init-version=
    --init-private -y,--yes --no-workspaces-update -S,--save --no-save --save-prod --save-dev --save-optional
    --save-peer --save-bundle -E,--save-exact --prefer-dedupe --before= --min-release-age=
    --min-release-age-exclude= --cpu= --os= --libc= -p,--parseable --depth= --link --pack-destination= --access=
    --provenance --provenance-file= --expect-results --expect-result-count= --script-shell= --if-present
    --sbom-format= --sbom-type= --color --no-color --no-description --searchlimit= --searchopts= --searchexclude=
    --prefer-online --prefer-offline --offline --name= --token-description= --expires= --packages= --packages-all
    --scopes= --orgs= --packages-and-scopes-permission= --orgs-permission= --cidr= --bypass-2fa --password=
    --read-only --allow-publish --allow-stage-publish --context-id= --allow-same-version --no-commit-hooks
    --no-git-tag-version --sign-git-tag --browser? --preid= --repo,--repository,--project= --env,--environment=`,
  // pnpm 10.34.10
  "pnpm": `--color --frozen-lockfile --verify-store-integrity --aggregate-output --child-concurrency= -D --dev -C,--dir=
    --fix-lockfile --force -h,--help --hoist-pattern= --ignore-pnpmfile --ignore-scripts --ignore-workspace
    --lockfile-dir= --lockfile-only --loglevel= --merge-git-branch-lockfiles --modules-dir= --network-concurrency=
    --no-hoist --no-lockfile --no-optional --offline --optimistic-repeat-install --package-import-method=
    --prefer-frozen-lockfile --prefer-offline -P --prod --public-hoist-pattern= -r,--recursive --resolution-only
    --shamefully-hoist --side-effects-cache --side-effects-cache-readonly --store-dir= --stream
    --strict-peer-dependencies --trust-policy= --trust-policy-exclude= --trust-policy-ignore-after=
    --update-checksums --use-running-store-server --use-stderr --use-store-server --virtual-store-dir=
    -w,--workspace-root --changed-files-ignore-pattern= --fail-if-no-match --filter,-F= --filter-prod=
    --test-pattern= -E,--save-exact --save-workspace-protocol --config -g,--global --save-catalog
    --save-catalog-name= --save-dev -O,--save-optional --save-peer --save-prod --workspace --depth= -i,--interactive
    -L,--latest --if-present --no-bail --parallel --report-summary --reporter-hide-prefix --sequential
    --no-reporter-hide-prefix -c,--shell-mode --access= --dry-run --json --no-git-checks --tag= --out=
    --pack-destination= --workspace-concurrency= -s,--silent --reporter= --global-dir= --otp= --publish-branch=
    --resume-from= --package= --allow-build=`,
  // git 2.56.0
  "git": `-v --version -h --help -C= -c= --exec-path? --html-path --man-path --info-path -p --paginate -P --no-pager
    --no-replace-objects --no-lazy-fetch --no-optional-locks --no-advice --bare --git-dir= --work-tree= --namespace=
    --config-env= --attr-source= --super-prefix= --literal-pathspecs --glob-pathspecs --noglob-pathspecs
    --icase-pathspecs`,
  // git 2.56.0
  "git add": `* -n,--dry-run -v,--verbose -i,--interactive -p,--patch --auto-advance -U,--unified= --inter-hunk-context=
    -e,--edit -f,--force -u,--update --renormalize --resolved -N,--intent-to-add -A,--all --ignore-removal --refresh
    --ignore-errors --ignore-missing --sparse --chmod --warn-embedded-repo --pathspec-from-file= --pathspec-file-nul`,
  // git 2.56.0
  "git am": `* -i,--interactive -n,--no-verify --verify -b,--binary -3,--3way -q,--quiet -s,--signoff -u,--utf8 -k,--keep
    --keep-non-patch -m,--message-id --keep-cr -c,--scissors --quoted-cr= --whitespace= --ignore-space-change
    --ignore-whitespace --directory= --exclude= --include= -C= -p= --patch-format= --reject --resolvemsg --continue
    -r,--resolved --skip --abort --quit --show-current-patch? --retry --allow-empty --committer-date-is-author-date
    --ignore-date --rerere-autoupdate -S,--gpg-sign? --empty --rebasing`,
  // git 2.56.0
  "git apply": `* --exclude= --include= -p= --no-add --add --stat --allow-binary-replacement --binary --numstat --summary --check
    --index -N,--intent-to-add --cached --unsafe-paths --apply -3,--3way --ours --theirs --union
    --build-fake-ancestor= -z -C= --whitespace= --ignore-space-change --ignore-whitespace -R,--reverse
    --unidiff-zero --reject --allow-overlap -v,--verbose -q,--quiet --inaccurate-eof --recount --directory=
    --allow-empty`,
  // git 2.56.0
  "git archive": `* --format= --prefix= --add-file= --add-virtual-file= -o,--output= --worktree-attributes -v,--verbose --mtime=
    -l,--list --remote= --exec=`,
  // git 2.56.0
  "git branch": `* -v,--verbose -q,--quiet -t,--track? --set-upstream -u,--set-upstream-to= --unset-upstream --color? -r,--remotes
    --contains= --no-contains= --with= --without= --abbrev? -a,--all -d,--delete -D -m,--move -M --omit-empty
    -c,--copy -C -l,--list --show-current --create-reflog --edit-description --delete-merged= --dry-run -f,--force
    --merged= --no-merged= --forked= --column? --sort= --points-at= -i,--ignore-case --recurse-submodules --format=`,
  // git 2.56.0
  "git checkout": `* -b= -B= -l --guess --overlay --auto-advance -q,--quiet --recurse-submodules? --progress -m,--merge --conflict=
    -d,--detach -t,--track? -f,--force --orphan= --overwrite-ignore --ignore-other-worktrees -2,--ours -3,--theirs
    -p,--patch -U,--unified= --inter-hunk-context= --ignore-skip-worktree-bits --pathspec-from-file=
    --pathspec-file-nul`,
  // git 2.56.0
  "git checkout-index": `* -a,--all --ignore-skip-worktree-bits -f,--force -q,--quiet -n,--no-create --create -u,--index -z --stdin --temp
    --prefix= --stage`,
  // git 2.56.0
  "git cherry-pick": `* --quit --continue --abort --skip --cleanup= -n,--no-commit --commit -e,--edit -r -s,--signoff -m,--mainline=
    --rerere-autoupdate --strategy= -X,--strategy-option= -S,--gpg-sign? -x --ff --allow-empty --allow-empty-message
    --keep-redundant-commits --empty`,
  // git 2.56.0
  "git clean": `* -q,--quiet -n,--dry-run -f,--force -i,--interactive -d -e,--exclude= -x -X`,
  // git 2.56.0
  "git clone": `* -v,--verbose -q,--quiet --progress --reject-shallow -n,--no-checkout --checkout --bare --naked --mirror
    -l,--local --no-hardlinks --hardlinks -s,--shared --recurse-submodules? --recursive? -j,--jobs= --template=
    --reference= --reference-if-able= --dissociate -o,--origin= -b,--branch= --revision= -u,--upload-pack= --depth=
    --shallow-since= --shallow-exclude= --single-branch --tags --shallow-submodules --separate-git-dir=
    --ref-format= -c,--config= --server-option= -4,--ipv4 -6,--ipv6 --filter= --also-filter-submodules
    --remote-submodules --sparse --bundle-uri=`,
  // git 2.56.0
  "git commit": `* -q,--quiet -v,--verbose -F,--file= --author= --date= -m,--message= -c,--reedit-message= -C,--reuse-message=
    --fixup= --squash= --reset-author --trailer= -s,--signoff -t,--template= -e,--edit --cleanup= --status
    -S,--gpg-sign? -a,--all -i,--include --interactive -p,--patch -U,--unified= --inter-hunk-context= -o,--only
    -n,--no-verify --verify --dry-run --short --branch --ahead-behind --porcelain --long -z,--null --amend
    --no-post-rewrite --post-rewrite -u,--untracked-files? --pathspec-from-file= --pathspec-file-nul --allow-empty
    --allow-empty-message`,
  // git 2.56.0
  "git fetch": `* -v,--verbose -q,--quiet --all --set-upstream -a,--append --atomic --upload-pack= -f,--force -m,--multiple
    -t,--tags -n -j,--jobs= --prefetch -p,--prune -P,--prune-tags --recurse-submodules? --dry-run --porcelain
    --write-fetch-head -k,--keep -u,--update-head-ok --progress --depth= --shallow-since= --shallow-exclude=
    --deepen= --unshallow --refetch --submodule-prefix= --recurse-submodules-default= --update-shallow --refmap=
    -o,--server-option= -4,--ipv4 -6,--ipv6 --negotiation-restrict= --negotiation-tip= --negotiation-include=
    --negotiate-only --filter= --auto-maintenance --auto-gc --show-forced-updates --write-commit-graph --stdin`,
  // git 2.56.0
  "git gc": `* -q,--quiet --prune? --cruft --max-cruft-size= --aggressive --auto --detach --force --keep-largest-pack
    --expire-to= --skip-foreground-tasks`,
  // git 2.56.0
  "git init": `* --template= --bare --shared? -q,--quiet --separate-git-dir= -b,--initial-branch= --object-format= --ref-format=`,
  // git 2.56.0
  "git ls-files": `* -z -t -v -f -c,--cached -d,--deleted -m,--modified -o,--others -i,--ignored -s,--stage -k,--killed --directory
    --eol --empty-directory -u,--unmerged --resolve-undo -x,--exclude= -X,--exclude-from= --exclude-per-directory=
    --exclude-standard --full-name --recurse-submodules --error-unmatch --with-tree= --abbrev? --debug --deduplicate
    --sparse --format=`,
  // git 2.56.0
  "git merge": `* -n --stat --summary --compact-summary --log? --squash --commit -e,--edit --cleanup= --ff --ff-only
    --rerere-autoupdate --verify-signatures -s,--strategy= -X,--strategy-option= -m,--message= -F,--file=
    --into-name= -v,--verbose -q,--quiet --abort --quit --continue --allow-unrelated-histories --progress
    -S,--gpg-sign? --autostash --overwrite-ignore --signoff --no-verify --verify`,
  // git 2.56.0
  "git mv": `* -v,--verbose -n,--dry-run -f,--force -k --sparse`,
  // git 2.56.0
  "git prune": `* -n,--dry-run -v,--verbose --progress --expire= --exclude-promisor-objects`,
  // git 2.56.0
  "git pull": `* -v,--verbose -q,--quiet --progress --recurse-submodules? -r,--rebase? -n --stat --summary --compact-summary
    --log? --signoff? --squash --commit --edit --cleanup= --ff --ff-only --verify --verify-signatures --autostash
    -s,--strategy= -X,--strategy-option= -S,--gpg-sign? --allow-unrelated-histories --all -a,--append --upload-pack=
    -f,--force -t,--tags -p,--prune -j,--jobs? --dry-run -k,--keep --depth= --shallow-since= --shallow-exclude=
    --deepen= --unshallow --update-shallow --refmap= -o,--server-option= -4,--ipv4 -6,--ipv6 --negotiation-restrict=
    --negotiation-tip= --negotiation-include= --show-forced-updates --set-upstream`,
  // git 2.56.0
  "git push": `* -v,--verbose -q,--quiet --repo= --all --branches --mirror -d,--delete --tags -n,--dry-run --porcelain -f,--force
    --force-with-lease? --force-if-includes --recurse-submodules --thin --receive-pack= --exec= -u,--set-upstream
    --progress --prune --no-verify --verify --follow-tags --signed? --atomic -o,--push-option= -4,--ipv4 -6,--ipv6`,
  // git 2.56.0
  "git read-tree": `* --super-prefix= --index-output= --empty -v,--verbose -m --trivial --aggressive --reset --prefix= -u
    --exclude-per-directory= -i -n,--dry-run --no-sparse-checkout --sparse-checkout --debug-unpack
    --recurse-submodules? -q,--quiet`,
  // git 2.56.0
  "git rebase": `* --onto= --keep-base --no-verify --verify -q,--quiet -v,--verbose -n,--no-stat --stat --trailer= --signoff
    --committer-date-is-author-date --reset-author-date --ignore-date -C= --ignore-whitespace --whitespace=
    -f,--force-rebase --no-ff --ff --continue --skip --abort --quit --edit-todo --show-current-patch --apply
    -m,--merge -i,--interactive -p,--preserve-merges --rerere-autoupdate --empty -k,--keep-empty --autosquash
    --update-refs -S,--gpg-sign? --autostash -x,--exec= --allow-empty-message -r,--rebase-merges? --fork-point
    -s,--strategy= -X,--strategy-option= --root --reschedule-failed-exec --reapply-cherry-picks`,
  // git 2.56.0
  "git reset": `* -q,--quiet --no-refresh --refresh --mixed --soft --hard --merge --keep --recurse-submodules? -p,--patch
    --auto-advance -U,--unified= --inter-hunk-context= -N,--intent-to-add --pathspec-from-file= --pathspec-file-nul`,
  // git 2.56.0
  "git restore": `* -s,--source= -S,--staged -W,--worktree --ignore-unmerged --overlay -q,--quiet --recurse-submodules? --progress
    -m,--merge --conflict= -2,--ours -3,--theirs -p,--patch -U,--unified= --inter-hunk-context=
    --ignore-skip-worktree-bits --pathspec-from-file= --pathspec-file-nul`,
  // git 2.56.0
  "git revert": `* --quit --continue --abort --skip --cleanup= -n,--no-commit --commit -e,--edit -r -s,--signoff -m,--mainline=
    --rerere-autoupdate --strategy= -X,--strategy-option= -S,--gpg-sign? --reference`,
  // git 2.56.0
  "git rm": `* -n,--dry-run -q,--quiet --cached -f,--force -r --ignore-unmatch --sparse --pathspec-from-file=
    --pathspec-file-nul`,
  // git 2.56.0
  "git status": `* -v,--verbose -s,--short -b,--branch --show-stash --ahead-behind --porcelain? --long -z,--null
    -u,--untracked-files? --ignored? --ignore-submodules? --column? --no-renames --renames -M,--find-renames?`,
  // git 2.56.0
  "git switch": `* -c,--create= -C,--force-create= --guess --discard-changes -q,--quiet --recurse-submodules? --progress -m,--merge
    --conflict= -d,--detach -t,--track? -f,--force --orphan= --overwrite-ignore --ignore-other-worktrees`,
  // git 2.56.0
  "git tag": `* -l,--list -n? -d,--delete -v,--verify -a,--annotate -m,--message= -F,--file= --trailer= -e,--edit -s,--sign
    --cleanup= -u,--local-user= -f,--force --create-reflog --column? --contains= --no-contains= --with= --without=
    --merged= --no-merged= --omit-empty --sort= --points-at= --format= --color? -i,--ignore-case`,
  // git 2.56.0
  "git update-ref": `* -m= -d --no-deref --deref -z --stdin --create-reflog -0,--batch-updates`,
  // git 2.56.0
  "git stash": `* -k,--keep-index -S,--staged -p,--patch --auto-advance -U,--unified= --inter-hunk-context= -q,--quiet
    -u,--include-untracked -a,--all -m,--message= --pathspec-from-file= --pathspec-file-nul --index --label-ours=
    --label-theirs= --label-base=`,
  // git 2.56.0
  "git worktree": `* -f,--force -b= -B= --orphan -d,--detach --checkout --lock --reason= -q,--quiet --track --guess-remote
    --relative-paths --porcelain -v,--verbose --expire= -z -n,--dry-run`,
  // git 2.56.0
  "git reflog": `* -n,--dry-run --rewrite --updateref --verbose --expire= --expire-unreachable= --stale-fix --all --single-worktree`,
};
