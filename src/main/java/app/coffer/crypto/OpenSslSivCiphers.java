package app.coffer.crypto;

import static app.coffer.crypto.OpenSsl.ENCRYPT;
import static app.coffer.crypto.OpenSsl.require;

import app.coffer.crypto.OpenSsl.Algorithm;
import app.coffer.os.syscalls.NativeCall;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * From {@link OpenSsl}. Its own AES-SIV takes one message for each setting of the key. CMAC comes through the older
 * functions, since {@code EVP_MAC_init} does not start anew in 3.0.2, which Ubuntu 22.04 has.
 */
final class OpenSslSivCiphers implements SivCiphers {
    /** Null where the system does not offer it. */
    static final @Nullable Functions AES_256 = Functions.find(MasterKeys.KEY_BYTES);

    private static final int SLICE = 64 << 10;

    private final Functions functions;
    private final long cmac;
    private final long counter;

    /** For one length of key. */
    record Functions(
            Algorithm cbc,
            Algorithm ctr,
            MemorySegment create,
            MemorySegment free,
            MemorySegment init,
            MemorySegment update,
            MemorySegment finish) {

        /** Null where the system lacks any of them. */
        static @Nullable Functions find(int keyBytes) {
            var cbc = Algorithm.fetch("AES-" + keyBytes * Byte.SIZE + "-CBC");
            var ctr = Algorithm.fetch("AES-" + keyBytes * Byte.SIZE + "-CTR");
            if (cbc == null || ctr == null) {
                return null;
            }
            var library = cbc.evp().library();
            try {
                return new Functions(
                        cbc,
                        ctr,
                        library.symbol("CMAC_CTX_new"),
                        library.symbol("CMAC_CTX_free"),
                        library.symbol("CMAC_Init"),
                        library.symbol("CMAC_Update"),
                        library.symbol("CMAC_Final"));
            } catch (NoSuchElementException _) {
                return null;
            }
        }
    }

    OpenSslSivCiphers(Functions functions, byte[] macKey, byte[] counterKey) {
        this.functions = functions;
        var evp = functions.ctr.evp();
        cmac = OpenSsl.allocate(this, functions.create, functions.free);
        counter = functions.ctr.newContext(this);
        try (var call = NativeCall.begin()) {
            long cbc = functions.cbc.address();
            OpenSsl.setKey(call, macKey, key -> call.invoke(functions.init, cmac, key, macKey.length, cbc, 0, 0));
            OpenSsl.setKey(call, counterKey, key -> call.invoke(evp.init(), counter, 0, 0, key, 0, ENCRYPT));
        }
    }

    @Override
    public byte[] mac(byte[] input) {
        try (var call = NativeCall.begin()) {
            int text = call.reserve(Math.clamp(input.length, BLOCK, SLICE));
            require(call.invoke(functions.init, cmac, 0, 0, 0, 0, 0));
            for (int at = 0; at < input.length; at += SLICE) {
                int count = Math.min(SLICE, input.length - at);
                call.bytes().put(text, input, at, count);
                require(call.invoke(functions.update, cmac, call.addressOf(text), count, 0, 0, 0));
            }
            long written = call.addressOf(call.reserve(Long.BYTES));
            require(call.invoke(functions.finish, cmac, call.addressOf(text), written, 0, 0, 0));
            var output = new byte[BLOCK];
            call.bytes().get(text, output);
            return output;
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public byte[] counterMode(byte[] firstCounter, byte[] input, int from) {
        var evp = functions.ctr.evp();
        var output = new byte[input.length - from];
        try (var call = NativeCall.begin()) {
            int text = call.reserve(Math.clamp(output.length, BLOCK, SLICE));
            long address = call.addressOf(text);
            long written = call.addressOf(call.reserve(Integer.BYTES));
            call.bytes().put(text, firstCounter);
            require(call.invoke(evp.init(), counter, 0, 0, 0, address, ENCRYPT));
            for (int at = 0; at < output.length; at += SLICE) {
                int count = Math.min(SLICE, output.length - at);
                call.bytes().put(text, input, from + at, count);
                require(call.invoke(evp.update(), counter, address, written, address, count, 0));
                call.bytes().get(text, output, at, count);
            }
            return output;
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
