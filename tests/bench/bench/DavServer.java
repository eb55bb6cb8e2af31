package bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.UUID;
import java.util.regex.Pattern;

/** A WebDAV server over encrypted storage, with curl as its client. */
abstract class DavServer {
    final Scratch scratch;
    String url;
    String password;
    long pid;

    DavServer(Scratch scratch) {
        this.scratch = scratch;
    }

    abstract void start() throws Exception;

    abstract void stop() throws Exception;

    /** What was deleted would otherwise go on taking memory and the disk's time, on one server and not the other. */
    void purge() throws IOException {}

    /** Sends requests over one connection. The options are lines of curl's configuration, with {@code ~/} for the root. */
    String curl(String... options) throws IOException {
        var configuration = "user = coffer:" + password + "\nheader = Expect:\n"
                + String.join("\n", options).replace("~/", url);
        return scratch.run(
                configuration,
                "curl",
                "-q",
                "--silent",
                "--show-error",
                "--fail",
                "--fail-early",
                "--noproxy",
                "*",
                "--config",
                "-");
    }

    static DavServer coffer(Scratch scratch) {
        return coffer(scratch, "vault", "--trash");
    }

    static DavServer coffer(Scratch scratch, String vault, String trash) {
        return new DavServer(scratch) {
            @Override
            void start() throws IOException {
                var json =
                        scratch.run("", Scratch.COFFER, "unlock", "--create", vault, trash, "--serve-only", "--json");
                url = field(json, "url");
                password = field(json, "password");
                pid = Long.parseLong(field(json, "pid"));
            }

            @Override
            void stop() throws IOException {
                scratch.run("", Scratch.COFFER, "lock", vault);
            }

            @Override
            void purge() throws IOException {
                scratch.run("", Scratch.COFFER, "trash", "empty", vault);
            }
        };
    }

    private static String field(String json, String name) {
        return Pattern.compile("\"" + name + "\"\\s*:\\s*\"?([^\",\\s}]+)")
                .matcher(json)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /** {@code rclone serve webdav} over a {@code crypt} remote, with its default settings. */
    static DavServer rclone(Scratch scratch) throws IOException {
        var variables = scratch.variables();
        variables.put(
                "RCLONE_CRYPT_REMOTE",
                Files.createDirectory(scratch.path("crypt")).toString());
        variables.put(
                "RCLONE_CRYPT_PASSWORD",
                scratch.run("only for a benchmark", "rclone", "obscure", "-").strip());
        return new DavServer(scratch) {
            private Process process;

            @Override
            void start() throws Exception {
                var address = "127.0.0.1:" + freePort();
                url = "http://" + address + "/";
                password = UUID.randomUUID().toString();
                var builder =
                        scratch.builder("rclone", "serve", "webdav", ":crypt:", "--addr", address, "--user", "coffer");
                builder.environment().put("RCLONE_PASS", password);
                process = builder.redirectErrorStream(true)
                        .redirectOutput(scratch.path("rclone.log").toFile())
                        .start();
                pid = process.pid();
                while (!Files.readString(scratch.path("rclone.log")).contains(address)) {
                    if (!process.isAlive()) {
                        throw new IOException("rclone failed: " + Files.readString(scratch.path("rclone.log")));
                    }
                    Thread.sleep(20);
                }
            }

            @Override
            void stop() throws InterruptedException {
                process.destroy();
                process.waitFor();
            }
        };
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
