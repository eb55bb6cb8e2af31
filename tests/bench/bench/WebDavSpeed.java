package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** The WebDAV driver beside rclone's. */
final class WebDavSpeed {
    private static final long LARGE = 512L << 20;
    private static final int SMALL = 4096;
    private static final int SMALL_FILES = 2000;
    private static final int ENTRIES = 10_000;

    private WebDavSpeed() {}

    static void run(Scratch scratch) throws Exception {
        var peer = scratch.run("", "rclone", "version").lines().findFirst().orElseThrow();
        race(scratch, new Race<>(DavServer.coffer(scratch), DavServer.rclone(scratch)), peer);
    }

    static void race(Scratch scratch, Race<DavServer> race, String peerName) throws Exception {
        scratch.randomFile("large", LARGE);
        scratch.randomFile("small", SMALL);
        var both = List.of(race.coffer(), race.peer());
        for (var server : both) {
            server.start();
            server.curl("request = MKCOL", "url = ~/{large,small,many}/");
        }
        race.printHeading(peerName);
        race.run("upload 512 MiB", server -> empty(server, "large"), server -> upload(server, "large", 1));
        race.run("download 512 MiB", _ -> {}, server -> download(server, "large", 1, LARGE));
        race.run(
                "upload 2,000 files of 4 KiB",
                server -> empty(server, "small"),
                server -> upload(server, "small", SMALL_FILES));
        race.run("download them", _ -> {}, server -> download(server, "small", SMALL_FILES, SMALL));
        for (var server : both) {
            server.curl("upload-file = small", "url = ~/many/file-[1-" + ENTRIES + "].txt");
        }
        race.run("list 10,000 entries", _ -> {}, WebDavSpeed::list);
        race.run("list them first thing after a start", WebDavSpeed::restart, WebDavSpeed::list);
        for (var server : both) {
            list(server);
            var listing = Files.readString(scratch.path("listing"));
            require(Pattern.compile("\\.txt</D:href>")
                            .matcher(listing)
                            .results()
                            .count()
                    == ENTRIES);
            server.stop();
        }
    }

    private static void empty(DavServer server, String folder) throws IOException {
        server.curl("request = DELETE", "url = ~/" + folder + "/");
        server.purge();
        server.curl("request = MKCOL", "url = ~/" + folder + "/");
    }

    private static void upload(DavServer server, String kind, int count) throws IOException {
        server.curl("upload-file = " + kind, "url = ~/" + kind + "/file-[1-" + count + "].txt");
    }

    private static void download(DavServer server, String kind, int count, long size) throws IOException {
        var sizes = server.curl(
                "url = ~/" + kind + "/file-[1-" + count + "].txt",
                "output = /dev/null",
                "write-out = \"%{size_download}\\n\"");
        require(sizes.equals((size + "\n").repeat(count)));
    }

    private static void list(DavServer server) throws IOException {
        server.curl("request = PROPFIND", "header = Depth:1", "url = ~/many/", "output = listing");
    }

    private static void restart(DavServer server) throws Exception {
        server.stop();
        server.start();
    }

    private static void require(boolean complete) throws IOException {
        if (!complete) {
            throw new IOException("A server's answer was incomplete.");
        }
    }
}
