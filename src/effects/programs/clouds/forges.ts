import { globMatcher } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import { shown, UNKNOWN } from "../../marks.ts";
import { filesAt, shareFiles } from "../../sharing.ts";
import { Git } from "../git/context.ts";
import { shareCommits } from "../git/sharing.ts";
import { request } from "../network/request.ts";
import type { Programs } from "../program.ts";
import type { Handler, Verbs } from "../verbs.ts";

const TITLE = "-t --title";
const BODY = "-b --body -n --notes -m --message --description --desc -c --comment";
const VALUED = `${TITLE} ${BODY} -R --repo --hostname -X --method -f --raw-field -F --field --body-file --notes-file --input
  -H --header -q --jq --json --template --visibility --filename -l --label -B --base --head --subject`;

const hostOf = (call: Invocation): string => (call.name === "glab" ? "gitlab.com" : "github.com");

const callsApi: Handler = (call, { args, rest: [endpoint = ""] }) => {
  const typed = args
    .values("-F --field")
    .map((field) => field.replace(/=@(.*)/s, (_, path: string) => `=${call.read(path)}`));
  const inputs = args.values("--input").map((path) => call.read(path));
  const body = [...args.values("-f --raw-field"), ...typed, ...inputs].join("\n");
  const method = args.value("-X --method") ?? (body ? "POST" : "GET");
  const path = endpoint.replace(/^https?:\/\/[^/]+|^\/+/, "").replace(/^\/?/, "/");
  if (/^delete$/i.test(method) && /^\/(?:repos\/[^/]+|projects)\/[^/]+\/?$/.test(path))
    call.destroy("hosted-repository", endpoint);
  else request(call, { method, url: hostOf(call) + path, body });
};

/** Text for other people to read. */
const posts: Handler = (call, { args }) => {
  const files = args.values("-F --body-file --notes-file").map((path) => call.read(path));
  const text = [...args.values(TITLE), ...args.values(BODY), ...files].join("\n");
  if (text) call.messages.push(shown(text));
  call.branches.push(...args.values("-B --base --target-branch").map((name) => shown(name)));
  call.send(text, hostOf(call));
};

const uploads: Handler = (call, match) => {
  const paths = match.rest.map((word) => word.replace(/#.*/, "")).filter((path) => path !== "-");
  call.send([call.stdin() ?? "", ...paths.map((path) => call.disk.readAll(path))].join(""), hostOf(call));
  shareFiles(
    call,
    paths.flatMap((path) => filesAt(call, path)),
    hostOf(call),
  );
  posts(call, match);
};

const createsRepository: Handler = (call, { args, rest }) => {
  if (args.has("--public")) call.destroy("privacy", rest.join(" "));
  else call.unknown();
  shareCommits(new Git(call, [], []), ["HEAD"], hostOf(call));
};

const VERBS: Verbs = {
  api: callsApi,
  "repo|project delete": "hosted-repository",
  "repo sync * --force": "api-resource",
  "repo clone": (call, { rest: [name = "", ...rest] }) =>
    call.exec(["git", "clone", name.includes(":") ? name : `https://${hostOf(call)}/${name}`, ...rest]),
  "pr checkout -f|--force": (call) => call.exec(["git", "reset", "--hard"]),
  "pr merge --admin": (call, match) => {
    call.emit({ kind: "bypass", what: "branch-protection", how: "--admin" });
    posts(call, match);
  },
  "release download --clobber": (call) => {
    // Other verbs take `-p` as a switch.
    const args = call.parse({ valued: "-D --dir -p --pattern" });
    const folder = args.value("-D --dir") ?? ".";
    const matchers = args.values("-p --pattern").map((pattern) => globMatcher(pattern));
    for (const name of call.disk.list(folder) ?? [])
      if (matchers.some((matches) => matches(name))) call.disk.write(`${folder}/${name}`, UNKNOWN);
  },
  "release delete|delete-asset": "published-package",
  "issue|mr|gist|secret|variable|ssh-key|gpg-key|deploy-key|codespace|cs delete|remove, repo deploy-key delete":
    "api-resource",
  "repo edit|update --visibility=public": "privacy",
  "repo create --push": createsRepository,
  "auth token, auth status -t|--show-token, config get oauth_token|token, auth git-credential get": "credential",
  "gist|snippet create|new": (call, match) => {
    uploads(call, match);
    call.analysis.outward("upload", hostOf(call), match.rest.filter((path) => path !== "-").join(", "));
  },
  "gist|snippet edit, release create|upload": uploads,
  "workflow disable, repo edit --enable-secret-scanning|--enable-secret-scanning-push-protection=false": (
    call,
    { verb, rest },
  ) => call.analysis.outward("protection", hostOf(call), [verb, ...rest].join(" ")),
  "issue|pr|mr|release|discussion create|edit|update|comment|note|review|close|merge": posts,
  "pr|issue|mr|run|repo|release|workflow|auth|secret|label list|ls|view|diff|checks|status|watch, search": "pass",
};

export const forges: Programs = {
  // e.g. glab repo delete team/shop → infra.hosting
  // e.g. gh secret set -f .env → pass
  // e.g. gh release create v1 → publishes
  // e.g. gh pr view 12 → reads
  // e.g. gh -R team/shop pr merge 4 → mergesPullRequest
  // e.g. gh pr create --fill → opensPullRequest
  "gh glab": {
    valued: VALUED,
    verbs: VERBS,
    traits: {
      reads: "* view|list|diff|status|checks !-X|--method, search|status !-X|--method",
      publishes: "release create !-d|--draft",
      opensPullRequest: "pr create",
      mergesPullRequest: "pr merge * !--disable-auto, pr merge !--disable-auto",
    },
  },
};
