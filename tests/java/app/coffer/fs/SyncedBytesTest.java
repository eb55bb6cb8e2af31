package app.coffer.fs;

import static app.coffer.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.api.CipherCombo;
import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.format.Sizes;
import app.coffer.format.tree.Journals;
import app.coffer.storage.StoredFolder;
import app.coffer.testing.FaultyDisk;
import app.coffer.testing.Interceptor;
import app.coffer.testing.PowerCut;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Programs write, cut and sync files at random, and then the power fails. Of all that was not synced, in the vault and
 * in the undo log, any sectors are lost. Every byte that had been synced is then still there, or holds what the program
 * wrote over it.
 */
class SyncedBytesTest {
    private static final int LONGEST = 12 * Sizes.CHUNK;

    @TempDir
    Path temp;

    /** What a file may hold after a cut. */
    private static final class Model {
        final String name;

        /** Each state since the last sync, that one first. */
        final List<byte[]> states = new ArrayList<>();

        Handle handle;

        Model(String name, byte[] synced) {
            this.name = name;
            states.add(synced);
        }

        void assertAllows(byte[] found) {
            assertThat(found.length)
                    .isGreaterThanOrEqualTo(states.stream()
                            .mapToInt(state -> state.length)
                            .min()
                            .orElseThrow());
            for (int at = 0; at < found.length; at++) {
                boolean allowed = false;
                for (var state : states) {
                    allowed |= at < state.length && state[at] == found[at];
                }
                if (!allowed) {
                    throw new AssertionError(name + " never held that at " + at);
                }
            }
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 60));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPowerCutDestroysNoneThatWasNotWrittenOver(int seed) throws Exception {
        var random = new Random(seed);
        var folder = TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_GCM);
        var models = new ArrayList<Model>();
        try (var vault = TestVault.open(folder)) {
            for (var name : List.of("one", "two")) {
                models.add(new Model(name, bytes(random, 1 + place(random, LONGEST / 2))));
                vault.write(name, models.getLast().states.getFirst());
            }
        }
        var cut = new PowerCut();
        var disk = new FaultyDisk(FaultyDisk.Fault.KILLED);
        var journals = temp.resolve("journals");
        var afterwards = temp.resolve("afterwards");
        UnaryOperator<StoredFolder> storage = real -> disk.wrap(cut.wrap(real));
        try (var vault = TestVault.open(folder, storage)) {
            vault.keepJournal(new Journals(journals, "key", storage), false);
            disk.strikeAfter(random.nextInt(120));
            try {
                for (int step = 0; step < 40; step++) {
                    work(vault, models.get(random.nextInt(models.size())), random);
                }
            } finally {
                disk.strikeNow();
                cut.loseSectors(random);
                Trees.copy(journals, afterwards);
            }
        } catch (FaultyDisk.Died _) {
            cut.closeFiles();
        }
        PowerCut.loseSlots(afterwards);

        try (var vault = TestVault.open(folder)) {
            vault.keepJournal(afterwards, false);
            for (var model : models) {
                model.assertAllows(vault.read(model.name));
            }
        }
    }

    private static void work(TestVault vault, Model model, Random random) throws FsException {
        if (model.handle == null) {
            model.handle = vault.open(model.name, Access.READ_WRITE);
        }
        var now = model.states.getLast();
        switch (random.nextInt(12)) {
            case 0 -> {
                model.handle.sync();
                model.states.subList(0, model.states.size() - 1).clear();
            }
            case 1, 2 -> {
                model.handle.close();
                model.handle = null;
            }
            case 3 -> {
                model.states.add(Arrays.copyOf(now, 1 + place(random, LONGEST)));
                model.handle.truncate(model.states.getLast().length);
            }
            case 4 -> assertThat(Trees.file(TestVault.readAll(model.handle))).isEqualTo(Trees.file(now));
            default -> {
                int at = random.nextInt(3) == 0 ? now.length : place(random, now.length + 1);
                var bytes = bytes(random, 1 + place(random, random.nextBoolean() ? 5000 : LONGEST));
                var next = Arrays.copyOf(now, Math.max(now.length, at + bytes.length));
                System.arraycopy(bytes, 0, next, at, bytes.length);
                model.states.add(next);
                model.handle.write(at, ByteBuffer.wrap(bytes));
            }
        }
    }

    /** Often at the edge of a chunk, or just before it. */
    private static int place(Random random, int bound) {
        int place = random.nextInt(bound);
        return random.nextBoolean() ? place : Math.max(0, place - place % Sizes.CHUNK - random.nextInt(2));
    }

    private static byte[] bytes(Random random, int length) {
        var bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    @Test
    void aNewFileCostsNoSyncAndOneCoversManyOverwrites() throws Exception {
        var syncs = new AtomicInteger();
        UnaryOperator<StoredFolder> counting = real -> Interceptor.wrap(real, (_, method, _) -> {
            syncs.addAndGet(method.startsWith("sync") ? 1 : 0);
            return true;
        });
        try (var vault = TestVault.open(TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_GCM), counting)) {
            vault.keepJournal(new Journals(temp.resolve("journals"), "key", counting), false);
            try (var file = vault.createFile("file")) {
                for (int at = 0; at < 100 * Sizes.CHUNK; at += 10_000) {
                    file.write(at, ByteBuffer.allocate(10_000));
                    file.flush();
                }
                file.write(0, ByteBuffer.allocate(100));
            }
            assertThat(syncs).hasValue(0);

            try (var file = vault.open("file", Access.WRITE)) {
                for (int round = 0; round < 3; round++) {
                    for (int chunk = 0; chunk < 100; chunk++) {
                        file.write((long) chunk * Sizes.CHUNK, ByteBuffer.allocate(100));
                    }
                }
                file.flush();
                // The first use of the log also syncs the journal and its folder. The timer may add one.
                assertThat(syncs.get()).isBetween(3, 5);
            }
        }
    }

    @Test
    void withCarefulWritesEachWriteIsSyncedBeforeItReturns() throws Exception {
        var cut = new PowerCut();
        try (var vault =
                TestVault.open(TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_GCM), cut::wrap)) {
            vault.keepJournal(temp.resolve("journals"), true);
            try (var file = vault.createFile("file")) {
                for (int at : new int[] {0, 3, 1}) {
                    file.write(at, UTF_8.encode("abc"));
                    assertThat(cut.unsyncedWrites()).isZero();
                }
                try (var other = TestVault.open(vault.folder())) {
                    assertThat(other.text("file")).isEqualTo("aabcbc");
                }
            }
        } finally {
            cut.closeFiles();
        }
    }

    @Test
    void withoutAJournalNothingIsOverwrittenInPlaceAndAllElseWorks() throws Exception {
        try (var vault = TestVault.create(temp.resolve("vault"))) {
            vault.write("file", "synced");
            vault.keepJournal(Files.createFile(temp.resolve("no folder")), false);

            var file = vault.open("file", Access.WRITE);
            file.write(0, UTF_8.encode("S"));
            assertFails(Errno.NO_SPACE, file::close);
            assertThat(vault.text("file")).isEqualTo("synced");

            vault.write("file", "replaced");
            assertThat(vault.text("file")).isEqualTo("replaced");
            vault.remove("file");
        }
    }

    @Test
    void aLogWithNoRoomToGrowIsUsedAgainAndAgain() throws Exception {
        UnaryOperator<StoredFolder> full = real -> Interceptor.wrap(real, (_, method, arguments) -> {
            if (method.equals("write") && (long) arguments[0] + (int) arguments[3] > 512 << 10) {
                throw new FsException(Errno.NO_SPACE);
            }
            return true;
        });
        try (var vault = TestVault.create(temp.resolve("vault"))) {
            vault.write("file", new byte[3_000_000]);
            vault.keepJournal(new Journals(temp.resolve("journals"), "key", full), false);

            try (var file = vault.open("file", Access.WRITE)) {
                file.write(0, ByteBuffer.wrap(Trees.bytes(3_100_000)));
            }

            assertThat(Trees.file(vault.read("file"))).isEqualTo(Trees.file(Trees.bytes(3_100_000)));
        }
    }
}
