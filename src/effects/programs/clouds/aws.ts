import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import { runSql } from "../../sql/run.ts";
import { scriptOn } from "../network/ssh.ts";
import { downloaded } from "../network/transfer.ts";
import type { Programs } from "../program.ts";
import { cli, type Handler } from "../verbs.ts";
import { setLifecycle } from "./lifecycle.ts";
import { printsRecord, printsSetting, switchesOff } from "./settings.ts";
import { copiesObjects } from "./storage.ts";

const NAMED = `--name --bucket --table-name --stack-name --function-name --cluster --cluster-name --repository-name
  --instance-ids --volume-id --snapshot-id --secret-id --key-id --user-name --role-name --queue-url --log-group-name
  --db-instance-identifier --db-cluster-identifier --id`;

/** A JSON document is given inline, or by a `file://` address. */
const documentOf = (call: Invocation, given = ""): string =>
  given.startsWith("file://") ? call.disk.read(given.slice("file://".length)) : given;

/** SSH, remote desktop, the usual databases, and every port at once. */
const PRIVATE_PORTS = "22|3389|1433|3306|5432|6379|9200|27017|0-65535|all";

/** The operations whose answer has a password, a token or a key that botocore's models mark as sensitive. */
const RETURN_SECRETS = `acm export-certificate, amplifyuibuilder exchange-code-for-token|refresh-token,
  bedrock-agentcore get-resource-api-key|get-resource-oauth2-token|get-workload-access-token*,
  codecatalyst create-access-token, cognito-identity get-credentials-for-identity,
  cognito-idp *initiate-auth|*respond-to-auth-challenge|get-tokens-from-refresh-token,
  cognito-idp create-user-pool-client --generate-secret, cognito-idp describe-user-pool-client|update-user-pool-client,
  connect get-federation-token, deadline assume-*, ec2 create-key-pair|export-verified-access-instance-client-*,
  emr-serverless get-session-endpoint, finspace-data get-external-data-view-access-details|reset-user-password,
  iam create-access-key|create-service-specific-credential|reset-service-specific-credential,
  iot create-keys-and-certificate|create-provisioning-claim, iotsecuretunneling open-tunnel|rotate-tunnel-access-token,
  kms decrypt|derive-shared-secret|generate-data-key|generate-data-key-pair,
  lightsail get-relational-database-master-user-password, payment-cryptography export-key,
  payment-cryptography-data decrypt-data, pca-connector-scep create-challenge|get-challenge-password,
  redshift get-cluster-credentials*, redshift-serverless get-credentials, s3api create-session, s3control get-data-access,
  route53domains transfer-domain-to-another-aws-account|retrieve-domain-auth-code, secretsmanager get-secret-value,
  ssm get-access-token, sso get-role-credentials, sso-oidc create-token*|register-client,
  sts assume-*|get-delegated-access-token|get-federation-token|get-session-token`;

/** The old key is the person's, and nothing else holds it. */
const setsKey: Handler = (call, { args }) => {
  const profile = args.value("--profile") ?? call.scope.assigned("AWS_PROFILE") ?? "default";
  const path = call.scope.assigned("AWS_SHARED_CREDENTIALS_FILE") ?? `${call.scope.get("HOME")}/.aws/credentials`;
  call.disk.write(path, UNKNOWN, call.disk.peek(path).includes(`[${profile}]`) ? "replace" : "edit");
};

const verbs = cli({
  valued: `${NAMED} --region --profile --output --query --endpoint-url --exclude --include --acl --storage-class
      --cache-control --content-type --sse --metadata --expires --grants --key --body --policy --sql --statement
      --query-string --change-batch --command --parameters --public-access-block-configuration
      --lifecycle-configuration --versioning-configuration --backup-retention-period --cidr --port --group-names
      --operation-type --values-to-add --to --destination --destinations --phone-number`,
  named: NAMED,
  dryRun: "--dryrun --generate-cli-skeleton",
  verbs: {
    "* help, * * help, * delete-message*|delete-tags|delete-change-set|deregister-task-definition": "pass",
    "s3 rm|rb, s3api delete-object|delete-objects|delete-bucket": "stored-objects",
    "s3 cp|mv|sync": copiesObjects("--delete"),
    "s3api get-object": (call, { args, rest: [path = "-"] }) =>
      call.write(path, downloaded(call, args.value("--key") ?? "")),
    "s3api put-object !--acl=public-*": (call, { args }) =>
      call.send(call.disk.readAll(args.value("--body") ?? ""), args.value("--bucket") ?? ""),
    "s3api * --acl=public-*, s3api delete-public-access-block, rds * --publicly-accessible": "privacy",
    "s3api put-public-access-block --public-access-block-configuration=*false*": "privacy",
    "s3api put-bucket-policy": (call, { args }) => {
      const policy = documentOf(call, args.value("--policy"));
      if (/"Principal"\s*:\s*(?:\{\s*"AWS"\s*:\s*)?"\*"/.test(policy) && !/"Deny"|"Condition"/.test(policy))
        call.destroy("privacy", args.value("--bucket"));
    },
    "s3api put-bucket-lifecycle*": (call, { args }) =>
      setLifecycle(call, documentOf(call, args.value("--lifecycle-configuration")), args.value("--bucket")),
    "s3api put-bucket-versioning --versioning-configuration=*Suspended*": switchesOff,
    "rds modify-db-* --backup-retention-period=0": "backup",
    "* modify-*|update-* --no-deletion-protection|--no-deletion-protection-enabled|--no-disable-api-termination":
      switchesOff,
    "cloudformation * --no-enable-termination-protection, cloudtrail stop-logging": switchesOff,
    [`ec2 authorize-security-group-ingress --cidr=0.0.0.0/0 --port=${PRIVATE_PORTS}`]: "privacy",
    "ec2 modify-*-attribute --group-names=all --operation-type=add, rds modify-*-attribute --values-to-add=all":
      "privacy",
    "ses|sesv2 send-*, sns publish --phone-number, pinpoint* send-*": (call, { args }) => {
      const to = /[\w.+-]+@[\w.-]+|\+\d+/.exec(
        args.values("--to --destination --destinations --phone-number").join(),
      )?.[0];
      if (!to?.endsWith("@simulator.amazonses.com")) call.analysis.message(to ? [to] : [], "AWS");
    },
    "dynamodb delete-item": "pass",
    "dynamodb delete-table": "table",
    "rds delete-db-instance|delete-db-cluster, redshift|docdb delete-cluster|delete-db-*": "database",
    "ec2 delete-volume, efs delete-file-system": "volume",
    "cloudformation delete-stack*": "infrastructure",
    "* delete-*|terminate-*|purge-*|batch-delete-*|deregister-image|release-address|close-account": "cloud-resource",
    "* schedule-key-deletion|force-delete-*|admin-delete-user, route53 * --change-batch=*DELETE*": "cloud-resource",
    "* * --sql|--statement|--query-string": (call, { args }) =>
      runSql(call, args.value("--sql --statement --query-string") ?? ""),
    "ecs execute-command": (call, { args }) =>
      scriptOn(call, args.value("--cluster") ?? "ecs", args.value("--command") ?? ""),
    "ssm send-command": (call, { args }) => {
      const commands = /commands"?[=:]\s*\[?(.*?)\]?\}?$/s.exec(args.value("--parameters") ?? "")?.[1] ?? "";
      const script = commands.replace(/^["']|["']$/g, "").replace(/["'],\s*["']/g, "\n");
      scriptOn(call, args.value("--instance-ids") ?? UNKNOWN, script);
    },
    "configure set aws_secret_access_key": setsKey,
    "configure get": printsSetting,
    "configure export-credentials, ecr|ecr-public get-login-password|get-login, rds generate-db-auth-token":
      "credential",
    [RETURN_SECRETS]: printsRecord,
    "secretsmanager batch-get-secret-value, ssm get-parameter* --with-decryption": printsRecord,
    "eks get-token, ecr|ecr-public|codeartifact get-authorization-token, ec2 get-password-data --priv-launch-key":
      printsRecord,
    "lightsail create-key-pair|download-default-key-pair|create-bucket-access-key|get-instance-access-details":
      printsRecord,
    "lambda get-function-configuration --query=*Environment*, apigateway * --include-value|--include-values":
      printsRecord,
  },
});

/** LocalStack, DynamoDB Local and ElasticMQ, on their usual ports. */
const EMULATOR = /^https?:\/\/(?:localhost|127\.0\.0\.1|localhost\.localstack\.cloud):(?:4566|8000|9324)\/?$/;

export const aws: Programs = {
  // e.g. aws s3 cp .env s3://share/ → secrets.send
  // e.g. aws s3 sync dist s3://site → pass
  aws: (call) => {
    const args = call.parse({ valued: "--endpoint-url" });
    const endpoint = args.value("--endpoint-url") ?? call.scope.assigned("AWS_ENDPOINT_URL") ?? "";
    const touchesFiles = args.operands.some((word) => /^(?:cp|mv|sync|get-object|configure)$/.test(word));
    if (!EMULATOR.test(endpoint) || touchesFiles) verbs(call);
  },
};
