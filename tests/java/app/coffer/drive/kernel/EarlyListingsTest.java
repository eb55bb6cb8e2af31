package app.coffer.drive.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.fs.Node;
import app.coffer.os.Log;
import app.coffer.testing.TestVault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program has opened the folders 0, 1 and 2 of ten. The others are read ahead when the test says so. */
class EarlyListingsTest {
    @TempDir
    Path temp;

    private final Queue<Runnable> background = new ArrayDeque<>();
    private long nanos;
    private TestVault vault;
    private Leases leases;
    private EarlyListings early;

    @BeforeEach
    void descend() throws Exception {
        vault = TestVault.create(temp.resolve("vault"));
        var folders = new ArrayList<Node>();
        for (int number = 0; number < 10; number++) {
            vault.mkdir("" + number);
            vault.mkdir(number + "/inner");
            vault.write(number + "/file", "first");
            folders.add(vault.node("" + number));
        }
        leases = new Leases(vault.tree(), new HeardInvalidations(), () -> nanos);
        early = new EarlyListings(vault.tree(), leases, background::add, new Log(temp, "test"));
        early.expect(folders);
        for (var folder : folders.subList(0, 3)) {
            assertThat(background).isEmpty();
            assertThat(early.take(folder)).isNull();
        }
    }

    @AfterEach
    void close() throws FsException {
        leases.close();
        vault.close();
    }

    private void readAhead() {
        for (var work = background.poll(); work != null; work = background.poll()) {
            work.run();
        }
    }

    private EarlyListing take(String path) throws FsException {
        return early.take(vault.node(path));
    }

    @Test
    void theFoldersToComeAreReadWithThoseBelowThem() throws Exception {
        readAhead();

        var listing = take("3");
        assertThat(early.confirm(listing)).isTrue();
        assertThat(early.entryIn(listing, Name.of("file"))).isEqualTo(vault.entry("3/file"));
        assertThat(early.entryIn(listing, Name.of("inner")).node().kind()).isEqualTo(Kind.FOLDER);
        assertThat(take("3")).as("opened twice in a row").isSameAs(listing);
        assertThat(take("9/inner")).isNotNull();
    }

    @Test
    void aChangeOnTheDiskOutdatesItsOwnFolder() throws Exception {
        readAhead();

        vault.write("3/new", "");

        assertThat(early.confirm(take("3"))).isFalse();
        assertThat(early.confirm(take("4"))).isTrue();
    }

    @Test
    void anEditOutdatesAllAndEndsTheReading() throws Exception {
        early.edited();
        readAhead();
        assertThat(take("3")).isNull();

        take("4");
        take("5");
        readAhead();
        var listing = take("6");
        early.edited();

        assertThat(early.confirm(listing)).isFalse();
        assertThat(take("7")).isNull();
    }

    @Test
    void nothingIsReadForAProgramThatHasStopped() throws Exception {
        nanos += Duration.ofSeconds(1).toNanos();

        readAhead();

        assertThat(take("3")).isNull();
    }

    @Test
    void aDeletionOutdatesWhatNoWatchCovers() throws Exception {
        readAhead();

        early.removed();

        var listing = take("3");
        assertThat(early.entryIn(listing, Name.of("file"))).isNotNull();
        assertThat(early.entryIn(listing, Name.of("inner"))).isNull();
    }

    @Test
    void whatNoWatchCoversHoldsForAQuarterOfASecondAndTheRestForOne() throws Exception {
        readAhead();

        nanos += Duration.ofMillis(250).toNanos();
        var listing = take("3");
        assertThat(early.entryIn(listing, Name.of("file"))).isNotNull();
        assertThat(early.entryIn(listing, Name.of("inner"))).isNull();

        nanos += Duration.ofMillis(750).toNanos();
        assertThat(early.confirm(listing)).isFalse();
    }

    @Test
    void onlyAFewThousandNamesAreReadAhead() throws Exception {
        for (int number = 0; number < 2100; number++) {
            vault.write("4/" + number, "");
        }
        readAhead();
        assertThat(take("9")).isNull();
        assertThat(background).isEmpty();

        assertThat(take("4").entries()).hasSizeLessThan(2100);
        readAhead();

        assertThat(take("8")).isNotNull();
    }

    @Test
    void aFolderThatIsGoneIsLeftToTheProgramsOwnRequest() throws Exception {
        var gone = vault.node("3/inner");
        early.expect(List.of(gone));
        vault.rmdir("3/inner");

        readAhead();

        assertThat(early.take(gone)).isNull();
        assertThat(take("3")).isNotNull();
    }
}
