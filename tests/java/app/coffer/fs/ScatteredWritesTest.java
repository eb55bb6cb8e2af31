package app.coffer.fs;

import static app.coffer.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import app.coffer.api.CipherCombo;
import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.format.Sizes;
import app.coffer.format.tree.Journals;
import app.coffer.storage.StoredFile;
import app.coffer.storage.StoredFolder;
import app.coffer.testing.FaultyDisk;
import app.coffer.testing.Interceptor;
import app.coffer.testing.PowerCut;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Overwrites all over a large file are stored in batches on another thread, while the program goes on. */
class ScatteredWritesTest {
    private static final int BLOCK = 4096;
    private static final int CHUNKS = 500;
    private static final int SIZE = CHUNKS * Sizes.CHUNK;

    @TempDir
    Path temp;

    private Path folder;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 8));
    }

    @BeforeEach
    void createFileOfZeros() throws Exception {
        folder = TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_GCM);
        try (var vault = TestVault.open(folder)) {
            vault.write("file", new byte[SIZE]);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theFileAndItsModelAgree(int seed) throws Exception {
        var random = new Random(seed);
        var model = new byte[2 * SIZE];
        int size = SIZE;
        var storedAside = new AtomicInteger();
        UnaryOperator<StoredFolder> counting = real -> Interceptor.wrap(real, (_, method, _) -> {
            storedAside.addAndGet(method.equals("syncData") && isHelper() ? 1 : 0);
            return true;
        });
        try (var vault = TestVault.open(folder)) {
            vault.keepJournal(new Journals(temp.resolve("journals"), "key", counting), false);
            try (var file = vault.open("file", Access.READ_WRITE)) {
                for (int step = 0; step < 4000; step++) {
                    int dice = random.nextInt(1000);
                    int at = dice < 3 ? size : random.nextInt(size);
                    int length = dice % 20 == 0 ? 3 * Sizes.CHUNK : 1 + random.nextInt(BLOCK);
                    if (dice == 3) {
                        file.sync();
                    } else if (dice == 4) {
                        size = SIZE - random.nextInt(8) * Sizes.CHUNK / 2;
                        file.truncate(size);
                        Arrays.fill(model, size, model.length, (byte) 0);
                    } else if (dice > 700) {
                        var found = ByteBuffer.allocate(length);
                        file.read(at, found);
                        assertThat(found.flip()).isEqualTo(ByteBuffer.wrap(model, at, Math.min(length, size - at)));
                    } else {
                        Arrays.fill(model, at, at + length, (byte) step);
                        file.write(at, ByteBuffer.wrap(model, at, length));
                        size = Math.max(size, at + length);
                    }
                }
            }
        }

        assertThat(storedAside).hasPositiveValue();
        assertHolds(Arrays.copyOf(model, size));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPowerCutLeavesEachBlockAsItWasSyncedOrWrittenSince(int seed) throws Exception {
        var random = new Random(seed);
        var synced = new int[SIZE / BLOCK];
        var latest = synced.clone();
        var writtenSince = new HashSet<List<Integer>>();
        var cut = new PowerCut();
        var disk = new FaultyDisk(FaultyDisk.Fault.KILLED);
        var journals = temp.resolve("journals");
        var afterwards = temp.resolve("afterwards");
        UnaryOperator<StoredFolder> storage = real -> disk.wrap(cut.wrap(real));
        assertThatThrownBy(() -> {
                    try (var vault = TestVault.open(folder, storage)) {
                        vault.keepJournal(new Journals(journals, "key", storage), false);
                        var file = vault.open("file", Access.WRITE);
                        disk.strikeAfter(200 + random.nextInt(3000));
                        try {
                            for (int stamp = 1; stamp < 20_000; stamp++) {
                                int block = random.nextInt(latest.length);
                                latest[block] = stamp;
                                writtenSince.add(List.of(block, stamp));
                                file.write((long) block * BLOCK, stamped(stamp));
                                if (random.nextInt(700) == 0) {
                                    file.sync();
                                    System.arraycopy(latest, 0, synced, 0, latest.length);
                                    writtenSince.clear();
                                }
                            }
                        } finally {
                            cut.loseSectors(random);
                            Trees.copy(journals, afterwards);
                        }
                    }
                })
                .isInstanceOf(FaultyDisk.Died.class);
        cut.closeFiles();
        PowerCut.loseSlots(afterwards);

        try (var vault = TestVault.open(folder)) {
            vault.keepJournal(afterwards, false);
            var found = ByteBuffer.wrap(vault.read("file"));
            assertThat(found.remaining()).isEqualTo(SIZE);
            for (int block = 0; block < synced.length; block++) {
                int stamp = found.getInt(block * BLOCK);
                assertThat(stamp == synced[block] || writtenSince.contains(List.of(block, stamp)))
                        .as("block %d holds %d", block, stamp)
                        .isTrue();
                assertThat(found.slice(block * BLOCK, BLOCK)).isEqualTo(stamped(stamp));
            }
        }
    }

    @Test
    void aBatchThatFailsIsReportedToTheWriterAndStoredLater() throws Exception {
        var isFailing = new AtomicBoolean();
        var writes = new AtomicInteger();
        UnaryOperator<StoredFolder> failing = real -> Interceptor.wrap(real, (_, method, _) -> {
            if (method.equals("write") && isFailing.get() && writes.incrementAndGet() > 50) {
                throw new FsException(Errno.NO_SPACE);
            }
            return true;
        });
        var model = ByteBuffer.allocate(SIZE);
        try (var vault = TestVault.open(folder, failing)) {
            vault.keepJournal(temp.resolve("journals"), false);
            try (var file = vault.open("file", Access.WRITE)) {
                isFailing.set(true);
                assertFails(Errno.NO_SPACE, () -> stampEachChunk(file, model));
                assertFails(Errno.NO_SPACE, file::flush);
                isFailing.set(false);
            }
        }

        assertHolds(model.array());
    }

    @Test
    void aSyncOfTheLogThatFailsOnceIsReportedAndTheLogStartsAgain() throws Exception {
        var hasFailed = new AtomicBoolean();
        var placesSince = new ConcurrentLinkedQueue<Long>();
        UnaryOperator<StoredFolder> failing = real -> Interceptor.wrap(real, (_, method, arguments) -> {
            if (method.equals("write") && hasFailed.get()) {
                placesSince.add((long) arguments[0]);
            } else if (method.equals("syncData") && !hasFailed.getAndSet(true)) {
                throw new FsException(Errno.IO);
            }
            return true;
        });
        var model = ByteBuffer.allocate(SIZE);
        try (var vault = TestVault.open(folder)) {
            vault.keepJournal(new Journals(temp.resolve("journals"), "key", failing), false);
            try (var file = vault.open("file", Access.WRITE)) {
                assertFails(Errno.IO, () -> stampEachChunk(file, model));
            }
        }

        assertThat(placesSince).first().isEqualTo(0L);
        assertHolds(model.array());
    }

    @Test
    void aProgramHearsOfItsLostWritesEvenIfAnotherFilesCheckpointFoundThem() throws Exception {
        var isFailing = new AtomicBoolean();
        UnaryOperator<StoredFolder> failing = real -> Interceptor.wrap(real, (target, method, _) -> {
            if (method.equals("sync")
                    && target instanceof StoredFile file
                    && file.stat().size() < SIZE
                    && isFailing.getAndSet(false)) {
                throw new FsException(Errno.IO);
            }
            return true;
        });
        UnaryOperator<StoredFolder> small = real -> Interceptor.wrap(real, (_, method, arguments) -> {
            if (method.equals("write") && (long) arguments[0] > SIZE / 2) {
                throw new FsException(Errno.NO_SPACE);
            }
            return true;
        });
        try (var vault = TestVault.open(folder, failing)) {
            vault.write("other", new byte[2 * BLOCK]);
            vault.keepJournal(new Journals(temp.resolve("journals"), "key", small), false);
            try (var other = vault.open("other", Access.WRITE);
                    var file = vault.open("file", Access.WRITE)) {
                other.write(0, stamped(1));
                other.flush();
                isFailing.set(true);
                assertFails(Errno.IO, () -> stampEachChunk(file, ByteBuffer.allocate(SIZE)));

                assertFails(Errno.IO, other::sync);
                other.sync();
            }
        }
    }

    /** The model gets the writes that succeed. */
    private static void stampEachChunk(Handle file, ByteBuffer model) throws FsException {
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            file.write((long) chunk * Sizes.CHUNK, stamped(chunk + 1));
            model.put(chunk * Sizes.CHUNK, stamped(chunk + 1).array());
        }
        file.flush();
    }

    private static boolean isHelper() {
        return Thread.currentThread().getName().equals("cipher");
    }

    private static ByteBuffer stamped(int stamp) {
        var block = ByteBuffer.allocate(BLOCK);
        while (block.hasRemaining()) {
            block.putInt(stamp);
        }
        return block.flip();
    }

    private void assertHolds(byte[] expected) throws Exception {
        try (var vault = TestVault.open(folder)) {
            assertThat(Trees.file(vault.read("file"))).isEqualTo(Trees.file(expected));
        }
    }
}
