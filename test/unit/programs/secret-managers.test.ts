import { verdictTable } from "../../support/guard.ts";

verdictTable({
  "secrets.show": [
    "vault kv get -field=password secret/db",
    "op item get db --fields password --reveal",
    "gopass work/db",
    "sops -d secrets.enc.yaml > /tmp/plain && cat /tmp/plain",
    "security find-generic-password -s github -w",
    "doppler secrets",
    "aws-vault exec prod -- printenv AWS_SECRET_ACCESS_KEY",
    "openssl pkey -in ~/.ssh/id_ed25519",
    "openssl rsa -in secrets/api.key -text -noout",
    "ps eww",
  ],
  "system.settings": [
    "gpg --batch --yes --delete-secret-keys dev",
    "pass rm -rf work",
    "vault kv metadata delete secret/db",
  ],
  pass: [
    "vault status && vault kv list secret",
    "TOKEN=$(op read op://prod/api/token) npm test",
    "op item list",
    "pass ls",
    "pass show registry | docker login --password-stdin -u dev",
    "sops exec-env secrets.enc.yaml 'npm test'",
    "openssl rsa -in secrets/api.key -pubout",
    "openssl rsa -in secrets/api.key -check -noout",
    "openssl dgst -sha256 -sign secrets/api.key README.md",
    "openssl req -x509 -newkey rsa:2048 -keyout /tmp/k.pem -out /tmp/c.pem",
    "ssh-keygen -t ed25519 -N '' -f /tmp/test-key",
    "ps eww -p 42 | tr ' ' '\\n' | grep ^LANG=",
  ],
});
