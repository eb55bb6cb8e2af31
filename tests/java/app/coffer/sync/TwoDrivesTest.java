package app.coffer.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import app.coffer.testing.Cryptomator;
import app.coffer.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two machines, a and b, each with a home and a real drive, and rsync between their vault folders. */
class TwoDrivesTest {
    /** {@code carry} does what a two-way client does: it passes on what each side has changed since {@code base}. */
    private static final String TOOLS = """
            on() { COFFER_HOME=$HOME/$1/settings coffer "${@:2}"; }
            files() { (cd "$1" && find . -type f | sort); }
            agree() { rsync -a --delete a/vault/ base/; rsync -a --delete a/vault/ b/vault/; }
            arrive() {
              rsync -an --out-format=%n "$1/vault/" base/ | sed '\\#/$#d' >changed
              rsync -a --files-from=changed "$1/vault/" "$2/vault/"
            }
            carry() {
              comm -23 <(files base) <(files a/vault) >gone; comm -23 <(files base) <(files b/vault) >>gone
              arrive a b; arrive b a
              for side in a b; do
                (cd $side/vault && xargs -r rm -f <"$HOME/gone" && find d -mindepth 1 -type d -empty -delete)
              done
            }
            """;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Sandbox.Result run(String script) throws IOException {
        return sandbox.shell(TOOLS + script);
    }

    private void eventually(String script) {
        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> run(script).expect(0));
    }

    /** Both start with what the script makes in the drive. */
    private void start(String driver, String contents) throws Exception {
        sandbox.vault("a/vault");
        run("""
                on a unlock a/vault a/drive; (cd a/drive; %s); on a lock a/vault
                mkdir b; agree
                on a unlock a/vault a/drive --via %2$s; on b unlock b/vault b/drive --via %2$s
                """.formatted(contents, driver)).expect(0);
    }

    private void relock(String side, String flags) throws IOException {
        run("on %1$s lock %1$s/vault; on %1$s unlock %1$s/vault %1$s/drive %2$s".formatted(side, flags))
                .expect(0);
    }

    @ParameterizedTest
    @CsvSource({"native, --no-trash", "native, --trash", "fuse, --no-trash"})
    void deletingUnderOneOfAFoldersTwoNamesLeavesWhatTheOtherShows(String driver, String trash) throws Exception {
        start(driver, "mkdir -p Photos/2025; echo one >Photos/one.jpg; echo two >Photos/2025/two.jpg");
        run("mv a/drive/Photos a/drive/PhotosA; mv b/drive/Photos b/drive/PhotosB; carry")
                .expect(0);
        relock("b", "--via " + driver + " " + trash);

        assertThat(run("rm -r b/drive/PhotosB").expect(1).err()).contains("busy");
        run("mv b/drive/PhotosB/one.jpg b/drive").expect(1);
        run("echo edited >b/drive/PhotosB/new; mv b/drive/PhotosB/new b/drive/PhotosB/one.jpg")
                .expect(0);
        run("rmdir b/drive/PhotosB").expect(0);

        eventually(
                "test $(ls b/drive) = PhotosA; grep edited b/drive/PhotosA/one.jpg; grep two b/drive/PhotosA/2025/*");
        run("rm -r b/drive/PhotosA; on b check b/vault").expect(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "fuse"})
    void deletingUnderTheOldNameOfAFolderWhoseMoveHasHalfArrivedLeavesTheNew(String driver) throws Exception {
        start(driver, "mkdir -p Inbox/Tax Done; echo tax >Inbox/Tax/2025.pdf; touch Inbox/spam");
        run("mv a/drive/Inbox/Tax a/drive/Done/; rm b/drive/Inbox/spam").expect(0);

        // Within a series of deletions, Coffer relies on its last look.
        run("arrive a b; sleep 0.5; rm -r b/drive/Inbox/Tax").expect(1);

        eventually("grep tax b/drive/Done/Tax/2025.pdf");
        run("carry").expect(0);
        eventually("test ! -e b/drive/Inbox/Tax; rm -r b/drive/Done/Tax");
    }

    @Test
    void aWebDavClientThatDeletesOneOfTwoNamesLeavesWhatTheOtherShows() throws Exception {
        start("native", "mkdir Photos; echo one >Photos/one.jpg");
        run("mv a/drive/Photos a/drive/PhotosA; mv b/drive/Photos b/drive/PhotosB; carry; on b lock b/vault")
                .expect(0);
        var url = run("on b unlock b/vault --serve-only --auth url --json")
                .expect(0)
                .json()
                .text("url");

        run("curl -sS -X DELETE " + url + "PhotosB").expect(0);

        assertThat(run("on b cat b/vault PhotosA/one.jpg").expect(0).out()).isEqualTo("one\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "fuse"})
    void aFileMovedIntoAFolderThatWasDeletedShowsThereAndIsInEveryCopy(String driver) throws Exception {
        start(driver, "mkdir -p Work/Proj; echo tax >tax.pdf");
        run("rmdir a/drive/Work/Proj a/drive/Work; mv b/drive/tax.pdf b/drive/Work/Proj/; carry")
                .expect(0);

        for (var side : List.of("a", "b")) {
            eventually("grep tax %s/drive/Work/Proj/tax.pdf; test $(ls %1$s/drive) = Work".formatted(side));
        }
        assertThat(run("ls -R a/drive; on a status").expect(0).err()).contains("/Work/Proj: another computer deleted");
        run("""
                on a lock a/vault; cp -a a/vault before
                on third export a/vault out --verify; grep tax out/Work/Proj/tax.pdf
                on third ls -R a/vault | grep Work/Proj/tax.pdf
                echo other >password; on third rekey a/vault new --new-password-file password
                on third cat new Work/Proj/tax.pdf --password-file password | grep tax
                diff -r before a/vault
                """).expect(0);

        run("touch b/drive/Work/Proj/more; on b check b/vault; on b lock b/vault")
                .expect(0);
        assertThat(Cryptomator.describe(sandbox.path("b/vault"))).containsKeys("Work/Proj/tax.pdf", "Work/Proj/more");
    }

    @Test
    void aFolderThatShowsAgainCanBeDeletedLikeAnyOther() throws Exception {
        start("native", "mkdir -p Work/Proj; echo tax >tax.pdf");
        run("rm -r a/drive/Work; mv b/drive/tax.pdf b/drive/Work/Proj/; carry").expect(0);
        eventually("test -e a/drive/Work/Proj/tax.pdf");

        run("rm -r a/drive/Work; test -z \"$(ls a/drive)\"; on a check a/vault").expect(0);
    }

    @Test
    void twoFoldersThatWereMovedIntoEachOtherShowAlikeOnBoth() throws Exception {
        start("native", "mkdir X Y; echo x >X/x; echo y >Y/y");
        run("mv a/drive/X a/drive/Y/; mv b/drive/Y b/drive/X/; on a lock a/vault; on b lock b/vault; carry")
                .expect(0);

        run("on a unlock a/vault a/drive; on b unlock b/vault b/drive; diff -r a/drive b/drive")
                .expect(0);

        assertThat(run("files a/drive | xargs").expect(0).out().strip()).isIn("./X/Y/y ./X/x", "./Y/X/x ./Y/y");
        run("mv a/drive/?/[XY] a/drive; on a check a/vault").expect(0);
        assertThat(run("files a/drive | xargs").expect(0).out().strip()).isEqualTo("./X/x ./Y/y");
    }

    @Test
    void aFolderThatAnAppWithoutRecordsDeletedIsKnownFromWhoeverAddedToIt() throws Exception {
        sandbox.vault("a/vault");
        try (var files = Cryptomator.open(sandbox.path("a/vault"))) {
            Files.createDirectory(files.getPath("/Proj"));
        }
        run("mkdir b; agree; on b unlock b/vault b/drive; echo tax >b/drive/Proj/tax.pdf; on b lock b/vault")
                .expect(0);
        try (var files = Cryptomator.open(sandbox.path("a/vault"))) {
            Files.delete(files.getPath("/Proj"));
        }

        assertThat(run("carry; on a cat a/vault Proj/tax.pdf").expect(0).out()).isEqualTo("tax\n");
    }

    @Test
    void noCopySucceedsWhileFilesAreStoredInAFolderThatNobodyKnows() throws Exception {
        start("native", "mkdir Proj; echo tax >Proj/tax.pdf; touch other");
        run("""
                on a lock a/vault
                on a locate a/vault Proj >places
                cd a/vault; rm -r coffer/records; rm "$(head -1 ~/places | sed 's#.*vault/##')" "$(tail -1 ~/places | sed 's#.*vault/##')/dirid.c9r"
                echo other >~/password
                """).expect(0);

        for (var copy : List.of(
                "export a/vault out --verify", "ls -R a/vault", "rekey a/vault new --new-password-file password")) {
            assertThat(run("on a " + copy).expect(6).err())
                    .contains("cannot be shown")
                    .doesNotContainIgnoringCase("delete");
        }
        run("on a check a/vault --repair; on a export a/vault whole; grep -r tax whole")
                .expect(0);
    }
}
