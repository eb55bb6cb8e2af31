package app.coffer.fs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import app.coffer.api.CipherCombo;
import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.format.Sizes;
import app.coffer.testing.Failures;
import app.coffer.testing.FaultyDisk;
import app.coffer.testing.Interceptor;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Large files, whose chunks are written behind and read ahead on other threads. */
class StreamingTest {
    private static final int BLOCK = 128 * 1024;
    private static final byte[] DATA = Trees.bytes(24 * BLOCK + 1000);

    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void streamsThatAreInterruptedByAnythingAgreeWithAnArray(int seed) throws Exception {
        var random = new Random(seed);
        var model = new PlainModel.Item(Kind.FILE);
        try (var vault = TestVault.create(temp);
                var writer = vault.createFile("file");
                var reader = vault.open("file", Access.READ)) {
            int readTo = 0;
            for (int step = 0; step < 600; step++) {
                int size = model.bytes.length;
                int length =
                        List.of(4096, 10_240, Sizes.CHUNK, BLOCK, 3 * BLOCK).get(random.nextInt(5));
                int choice = random.nextInt(100);
                if (choice < 50) {
                    int position = choice < 45 ? size : random.nextInt(size + BLOCK);
                    var bytes = Arrays.copyOfRange(DATA, step, step + length);
                    writer.write(position, ByteBuffer.wrap(bytes));
                    model.write(position, bytes);
                } else if (choice < 90) {
                    readTo = readTo >= size ? 0 : readTo;
                    var buffer = ByteBuffer.allocate(length);
                    int count = reader.read(readTo, buffer);
                    assertThat(Arrays.equals(Arrays.copyOf(buffer.array(), count), model.read(readTo, length)))
                            .as("step %d", step)
                            .isTrue();
                    readTo += count;
                } else if (choice < 94) {
                    model.bytes = Arrays.copyOf(
                            model.bytes, random.nextInt(size / Sizes.CHUNK + 1) * Sizes.CHUNK + choice % 2);
                    writer.truncate(model.bytes.length);
                } else {
                    assertThat(vault.attributes("file").size()).isEqualTo(size);
                }
            }
            assertThat(Trees.file(vault.read("file"))).isEqualTo(Trees.file(model.bytes));
        }
    }

    @Test
    void aFileThatIsReadPastItsEndIsReadFromTheDiskOnce() throws Exception {
        var folder = TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_GCM);
        var chunkReads = new AtomicInteger();
        Interceptor counting = (_, method, arguments) -> {
            if (method.equals("read") && (int) arguments[3] > 1000) {
                chunkReads.incrementAndGet();
            }
            return true;
        };
        try (var vault = TestVault.open(folder, disk -> Interceptor.wrap(disk, counting))) {
            vault.write("file", Trees.bytes(5000));
            chunkReads.set(0);
            try (var reader = vault.open("file", Access.READ)) {
                assertThat(reader.read(0, ByteBuffer.allocate(BLOCK))).isEqualTo(5000);
            }
            assertThat(chunkReads).hasValue(1);
        }
    }

    @Test
    void aPageThatIsReadOverAndOverStartsNoReadAhead() throws Exception {
        var folder = TestVault.createLocked(temp, CipherCombo.SIV_GCM);
        var readFrom = ConcurrentHashMap.<Long>newKeySet();
        Interceptor noting = (_, method, arguments) -> {
            if (method.equals("read") && (int) arguments[3] > 1000) {
                readFrom.add((long) arguments[0]);
            }
            return true;
        };
        try (var vault = TestVault.open(folder, disk -> Interceptor.wrap(disk, noting))) {
            vault.write("database", DATA);
            readFrom.clear();
            try (var file = vault.open("database", Access.READ)) {
                for (int i = 0; i < 2000; i++) {
                    assertThat(file.read(0, ByteBuffer.allocate(4096))).isEqualTo(4096);
                }
            }
            assertThat(readFrom).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource(FaultyDisk.Fault.class)
    void aFaultAtAnyStepLeavesTheStartOfWhatWasWritten(FaultyDisk.Fault fault) throws Exception {
        var folder = TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_GCM);
        var journal = temp.resolve("journal");
        for (int step = 0; step < 10; step++) {
            var disk = new FaultyDisk(fault);
            boolean reportedWhole = false;
            try (var vault = TestVault.open(folder, disk::wrap)) {
                vault.keepJournal(journal, false);
                try (var file = vault.createFile("file" + step)) {
                    disk.strikeAfter(step);
                    stream(file);
                }
                reportedWhole = true;
            } catch (FaultyDisk.Died | FsException _) {
                // What is left is looked at below.
            }
            assertThat(disk.hasStruck()).isTrue();
            try (var vault = TestVault.open(folder)) {
                vault.keepJournal(journal, false);
                var left = vault.read("file" + step);
                assertThat(Trees.file(left))
                        .isEqualTo(Trees.file(reportedWhole ? DATA : Arrays.copyOf(DATA, left.length)));
            }
        }
    }

    @Test
    void aChunkThatIsDamagedAheadFailsOnlyTheReadThatReachesIt() throws Exception {
        try (var vault = TestVault.create(temp)) {
            Trees.flipBit(vault.store("file", DATA), 10L * BLOCK + 20_000);
            try (var file = vault.open("file", Access.READ)) {
                for (int block = 0; block < 10; block++) {
                    assertThat(file.read((long) block * BLOCK, ByteBuffer.allocate(BLOCK)))
                            .isEqualTo(BLOCK);
                }
                Failures.assertFails(Errno.DAMAGED, () -> file.read(10L * BLOCK, ByteBuffer.allocate(BLOCK)));
                assertThat(file.read(11L * BLOCK, ByteBuffer.allocate(BLOCK))).isEqualTo(BLOCK);
            }
        }
    }

    @Test
    void aReadAheadThatStallsHoldsUpNoOtherFile() throws Exception {
        var folder = TestVault.createLocked(temp, CipherCombo.SIV_GCM);
        var stalling = new AtomicBoolean(true);
        var stalled = new AtomicInteger();
        var arrived = new CompletableFuture<Boolean>();
        Interceptor download = (_, method, arguments) -> {
            boolean ahead = method.equals("read") && (int) arguments[3] > BLOCK + Sizes.CHUNK && stalling.get();
            return !ahead || (stalled.incrementAndGet() > 0 && arrived.join());
        };
        try (var vault = TestVault.open(folder, storage -> Interceptor.wrap(storage, download))) {
            vault.write("slow", DATA);
            try (var slow = vault.open("slow", Access.READ)) {
                try {
                    for (int block = 0; block < 3; block++) {
                        slow.read((long) block * BLOCK, ByteBuffer.allocate(BLOCK));
                    }
                    await().until(() -> stalled.get() > 0);
                    stalling.set(false);

                    vault.write("other", DATA);

                    assertThat(Trees.file(vault.read("other"))).isEqualTo(Trees.file(DATA));
                } finally {
                    arrived.complete(true);
                }
            }
        }
    }

    private static void stream(Handle file) throws FsException {
        for (int at = 0; at < DATA.length; at += BLOCK) {
            file.write(at, ByteBuffer.wrap(DATA, at, Math.min(BLOCK, DATA.length - at)));
        }
    }
}
