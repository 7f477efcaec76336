import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

export const GIT_TOKEN = "git-test-0123456789abcdefghij";

/** An empty repository in root, served by git's own HTTP backend to those who have the token. */
export async function gitServer(root) {
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const repository = join(root, "remote.git");
  execFileSync("git", ["init", "--quiet", "--bare", "--initial-branch=main", repository], { env });
  const server = createServer(async (request, response) => {
    const [user, password] = atob(request.headers.authorization?.replace("Basic ", "") ?? "").split(":");
    if (password !== GIT_TOKEN) return response.writeHead(401, { "WWW-Authenticate": 'Basic realm="git"' }).end();
    const { pathname, search } = new URL(request.url, "http://127.0.0.1");
    const backend = spawn("git", ["http-backend"], {
      env: {
        ...env,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        REMOTE_USER: user,
        REQUEST_METHOD: request.method,
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        CONTENT_TYPE: request.headers["content-type"] ?? "",
      },
    });
    request.pipe(backend.stdin);
    const reply = await buffer(backend.stdout);
    const end = reply.indexOf("\r\n\r\n");
    const lines = reply.subarray(0, end).toString().split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(Number.parseInt(Status, 10), headers).end(reply.subarray(end + 4));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  return {
    host,
    url: `http://${host}/remote.git`,
    git: (...words) => execFileSync("git", words, { cwd: repository, env, encoding: "utf8" }),
  };
}
