package app.coffer.drive.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import app.coffer.api.FsException;
import app.coffer.testing.Sandbox;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A real drive, whose vault folder another program changes. What the kernel was wrongly left with would last for minutes,
 * so a wait of seconds finds it.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LeasesTest {
    private static final List<String> FOLDERS = List.of("", "one/", "two/", "one/a/");
    private static final List<String> NAMES = List.of("a", "b", "c", "é", "long".repeat(45));

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private TestVault outside;
    private Path drive;

    @BeforeEach
    void unlock() throws Exception {
        outside = TestVault.open(sandbox.vault("vault"));
        drive = sandbox.path("drive");
        outside.mkdir("one");
        outside.mkdir("two");
        outside.write("file", "first");
        outside.write("one/file", "first");
        sandbox.shell("coffer unlock vault drive --via native --no-trash && ls -lR drive")
                .expect(0);
    }

    @AfterEach
    void close() throws Exception {
        outside.close();
    }

    private static void soon(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(20))
                .ignoreExceptions()
                .pollInSameThread()
                .untilAsserted(assertion);
    }

    /** Nothing may be asked of the drive meanwhile, since an answer would bring the kernel up to date. */
    private void outlastBriefTrust() throws IOException {
        sandbox.shell("sleep " + 2 * Leases.BRIEF.toSeconds()).expect(0);
    }

    private Path stored(String path) throws Exception {
        return outside.folder()
                .resolve(outside.tree().stored().pathsOf(outside.node(path)).getFirst());
    }

    @Test
    void aListedFileIsKnownToTheKernelWhileTheDaemonStandsStill() throws Exception {
        var daemon = sandbox.coffer("status", "vault", "--json")
                .expect(0)
                .jsonArray()
                .getFirst()
                .number("pid");
        outlastBriefTrust();

        var size = sandbox.shell("trap 'kill -CONT %d' EXIT; kill -STOP %<d; timeout -s KILL 10 stat -c %%s drive/file"
                .formatted(daemon));

        assertThat(size.expect(0).out()).isEqualTo("5\n");
    }

    @Test
    void whatIsAppendedGoesAfterWhatArrivedSinceTheListing() throws Exception {
        outside.write("file", "first, and more from elsewhere");
        outlastBriefTrust();

        Files.writeString(drive.resolve("file"), "!", StandardOpenOption.APPEND);

        assertThat(outside.text("file")).isEqualTo("first, and more from elsewhere!");
    }

    @Test
    void aChangeThatSendsNoEventToTheFolderIsSeenByTheNextOpen() throws Exception {
        assertThat(drive.resolve("file")).hasContent("first");
        var otherName = Files.createLink(sandbox.path("snapshot"), stored("file"));
        Files.write(otherName, Files.readAllBytes(outside.store("two/longer", "through another name")));
        outlastBriefTrust();

        try (var copy = FileChannel.open(drive.resolve("file"))) {
            var bytes = ByteBuffer.allocate(100);
            copy.read(bytes);
            assertThat(UTF_8.decode(bytes.flip()).toString()).isEqualTo("through another name");
        }
    }

    @Test
    void aFolderShowsOnceItsIdHasArrived() throws Exception {
        outside.mkdir("one/late");
        var id = stored("one/late");
        var download = Files.move(id, sandbox.path("download"));
        soon(() -> assertThat(Trees.describe(drive)).containsKey("one/file").doesNotContainKey("one/late"));
        Trees.describe(drive);

        Files.move(download, id);

        soon(() -> assertThat(Trees.describe(drive)).containsKey("one/late"));
    }

    @Test
    void whatArrivesInACopyOfAContentFolderShows() throws Exception {
        var file = outside.store("two/new", "in a copy");
        var download = Files.move(file, sandbox.path("download"));
        soon(() -> assertThat(drive.resolve("two")).isEmptyDirectory());
        outlastBriefTrust();
        Trees.describe(drive);

        var copy = Files.createDirectory(Path.of(file.getParent() + " (conflicted copy)"));
        Files.move(download, copy.resolve(file.getFileName()));

        soon(() -> assertThat(drive.resolve("two")).isNotEmptyDirectory());
    }

    @Test
    void filesGoWhenTheFolderAboveTheirContentFolderIsMovedAway() throws Exception {
        Files.move(stored("one/file").getParent().getParent(), sandbox.path("client's trash"));

        soon(() -> assertThat(drive.resolve("one/file")).doesNotExist());
    }

    @Test
    void aCopyThatTakesTheVaultsPlaceShows() throws Exception {
        try (var copy = TestVault.open(Trees.copy(outside.folder(), sandbox.path("copy")))) {
            copy.remove("file");
            copy.write("one/file", "from the copy");
        }

        sandbox.shell("mv vault old && mv copy vault").expect(0);

        soon(() -> {
            assertThat(drive.resolve("file")).doesNotExist();
            assertThat(drive.resolve("one/file")).hasSize(13);
        });
    }

    @Test
    void aListingThatBeginsInTheKernelAndEndsAfterAChangeHasEachUntouchedNameOnce() throws Exception {
        var names =
                IntStream.range(0, 3000).mapToObj(number -> "file " + number).toList();
        for (var name : names) {
            outside.write("two/" + name, "");
        }
        sandbox.shell("ls drive/two && ls drive/two").expect(0);

        var listed = new ArrayList<String>();
        try (var listing = Files.newDirectoryStream(drive.resolve("two"))) {
            for (var entry : listing) {
                listed.add(entry.getFileName().toString());
                Files.delete(entry);
                if (listed.size() % 500 == 0) {
                    sandbox.shell("ls drive/two").expect(0);
                }
            }
        }

        assertThat(listed).containsExactlyInAnyOrderElementsOf(names);
    }

    /** Each command changes {@code last/}, which has been read ahead, without opening a folder. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{ printf more; sleep 1; } >&3 & sleep 0.05",
                "truncate -s 2 last/file",
                ": >last/file",
                "chmod 600 last/file",
                "ln last/file other",
                "rm last/file",
                "mv last/file last/renamed",
                "mkdir last/inner/new",
                "rmdir last/inner/old",
                "chmod 700 last/inner"
            })
    void whatAProgramChangesAheadOfItsDescentIsWhatItFindsThere(String change) throws Exception {
        var script = """
                mkdir -p %s/top/{1,2,3,last/inner/old} && cd %<s/top && printf first >last/file && exec 3>>last/file
                ls . 1 2 3 >/dev/null && sleep 0.1
                %s
                find last -type d -printf '%%p %%m %%n\\n' -o -printf '%%p %%m %%n %%s\\n' | sort
                wait""";

        var found = sandbox.shell(script.formatted("drive", change)).expect(0).out();

        assertThat(found)
                .isEqualTo(sandbox.shell(script.formatted("plain", change))
                        .expect(0)
                        .out());
    }

    @Test
    void afterAnyChangesFromBothSidesTheDriveShowsWhatIsStored() throws Exception {
        var random = new Random(Long.getLong("seed", 1));
        for (int round = 0; round < Integer.getInteger("rounds", 10); round++) {
            // The drive goes first, while it is known to be up to date.
            for (int step = 0; step < 8; step++) {
                changeOnTheDrive(random);
            }
            for (int step = 0; step < 10; step++) {
                changeFromOutside(random);
            }
            var stored = outside.describe();
            soon(() -> {
                // Names first, since a listing would bring them up to date.
                for (var folder : FOLDERS) {
                    for (var name : NAMES) {
                        assertShowsAsStored(folder + name, stored);
                    }
                }
                assertThat(Trees.describe(drive)).isEqualTo(stored);
            });
        }
    }

    private void assertShowsAsStored(String path, Map<String, String> stored) throws Exception {
        var shown = drive.resolve(path);
        assertThat(Files.exists(shown, LinkOption.NOFOLLOW_LINKS)).as(path).isEqualTo(stored.containsKey(path));
        if (stored.containsKey(path) && !stored.get(path).equals(Trees.FOLDER)) {
            assertThat(Files.size(shown))
                    .as(path)
                    .isEqualTo(outside.attributes(path).size());
            assertThat(Files.getLastModifiedTime(shown).toInstant())
                    .as(path)
                    .isEqualTo(outside.attributes(path).modified());
        }
    }

    private static String anyPath(Random random) {
        return FOLDERS.get(random.nextInt(FOLDERS.size())) + NAMES.get(random.nextInt(NAMES.size()));
    }

    private static byte[] anyContents(Random random) {
        var bytes = new byte[100 * random.nextInt(3)];
        random.nextBytes(bytes);
        return bytes;
    }

    private void changeOnTheDrive(Random random) {
        var path = drive.resolve(anyPath(random));
        try {
            switch (random.nextInt(5)) {
                case 0 -> Files.write(path, anyContents(random));
                case 1 -> Files.delete(path);
                default -> Files.move(path, drive.resolve(anyPath(random)), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException _) {
            // Many of the paths do not exist.
        }
    }

    private void changeFromOutside(Random random) {
        var path = anyPath(random);
        try {
            switch (random.nextInt(8)) {
                case 0 -> outside.remove(path);
                case 1, 2 -> outside.rename(path, anyPath(random));
                case 3 -> {
                    if (outside.exists(path)) {
                        outside.remove(path);
                    }
                    outside.mkdir(path);
                }
                case 4 -> outside.rmdir(path);
                default -> outside.write(path, anyContents(random));
            }
        } catch (FsException _) {
            // Likewise.
        }
    }
}
