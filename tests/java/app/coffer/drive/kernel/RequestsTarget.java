package app.coffer.drive.kernel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.fuzz.MemoryVaults;
import app.coffer.fuzz.Target;
import app.coffer.os.Log;
import app.coffer.os.syscalls.Libc;
import app.coffer.testing.Trees;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An input is a row of requests to a new vault, each an opcode, a node, a length and a body. None may end in an I/O
 * error, which is what a fault of the driver's own becomes.
 */
public final class RequestsTarget implements Target {
    private static final int SHORTEST_BODY = 512;
    private static final Set<Opcode> ON_HANDLE = EnumSet.of(
            Opcode.READ,
            Opcode.WRITE,
            Opcode.FLUSH,
            Opcode.FSYNC,
            Opcode.RELEASE,
            Opcode.FALLOCATE,
            Opcode.READDIR,
            Opcode.READDIRPLUS,
            Opcode.RELEASEDIR);
    private static final Set<Opcode> OPENING = EnumSet.of(Opcode.OPEN, Opcode.CREATE, Opcode.OPENDIR);
    private static final int OPEN_OUT_BYTES = 16;

    private final MemoryVaults vaults = new MemoryVaults();
    private final Path logs = Files.createTempDirectory("coffer-fuzz");
    private final ByteBuffer in =
            ByteBuffer.allocate(Request.HEADER_BYTES + SHORTEST_BODY).order(ByteOrder.nativeOrder());
    private final Reply reply = new Reply(ByteBuffer.allocate(Reply.BUFFER_BYTES));

    public RequestsTarget() throws IOException {}

    @Override
    public List<byte[]> seeds() {
        var create = request(Opcode.CREATE, 1, "\2\0\0\0\244\1\0\0" + "\0".repeat(8) + "file\0");
        var write = request(Opcode.WRITE, 4, "\0".repeat(16) + "\4" + "\0".repeat(23) + "data");
        var seeds = new ArrayList<byte[]>();
        for (var opcode : Opcode.values()) {
            var other = request(opcode, 1, "\1\0\0\0\0\0\0\0file\0\0\0\0\100\0\0\0user.a\0");
            seeds.add((create + write + request(Opcode.OPENDIR, 1, "") + other).getBytes(ISO_8859_1));
            seeds.add((create + write + other).getBytes(ISO_8859_1));
        }
        return seeds;
    }

    private static String request(Opcode opcode, int node, String body) {
        return "" + (char) opcode.number() + (char) node + (char) body.length() + body;
    }

    @Override
    public void run(byte[] input) throws IOException {
        try (var tree = vaults.fresh()) {
            var leases = new Leases(tree, new HeardInvalidations(), System::nanoTime);
            var dispatcher = new Dispatcher(tree, leases, Runnable::run, new Log(logs, "fuzz"));
            long handle = 0;
            var handles = new ArrayList<Long>();
            for (var rest = ByteBuffer.wrap(input); rest.remaining() >= 3; ) {
                var request = next(rest, handle);
                var earlyAnswers = new AtomicInteger();
                int length = dispatcher.answer(request, reply, earlyAnswers::incrementAndGet);
                boolean isDeleted =
                        request.opcode() == Opcode.UNLINK && reply.body().getInt(4) == 0;
                assertThat(earlyAnswers).hasValueBetween(0, isDeleted ? 1 : 0);
                assertThat(reply.body().getInt(4))
                        .as(() -> request.opcode() + Trees.textBelow(logs))
                        .isNotEqualTo(-Libc.numberOf(Errno.IO));
                if (OPENING.contains(request.opcode()) && length > Reply.HEADER_BYTES) {
                    handle = reply.body().getLong(length - OPEN_OUT_BYTES);
                    handles.add(handle);
                }
            }
            for (long open : handles) {
                dispatcher.answer(
                        next(ByteBuffer.wrap(request(Opcode.RELEASE, 1, "").getBytes(ISO_8859_1)), open),
                        reply,
                        () -> {});
            }
            leases.recalls().takeBackAfter(() -> {});
            leases.close();
        } catch (FsException e) {
            assertThat(e.errno()).isEqualTo(Errno.NO_SPACE);
        }
    }

    /** Handles are numbered across all drives, so the one that was opened last is filled in. */
    private Request next(ByteBuffer input, long handle) {
        Arrays.fill(in.clear().array(), (byte) 0);
        in.putInt(4, input.get()).putLong(16, input.get());
        int length = Math.min(Byte.toUnsignedInt(input.get()), input.remaining());
        input.get(in.array(), Request.HEADER_BYTES, length);
        var request = new Request(in);
        if (ON_HANDLE.contains(request.opcode())) {
            in.putLong(Request.HEADER_BYTES, handle);
        }
        return request;
    }

    @Override
    public void close() throws IOException {
        for (var log : Trees.below(logs)) {
            Files.delete(log);
        }
        Files.delete(logs);
    }
}
