package app.coffer.crypto;

import app.coffer.os.syscalls.Libc;
import app.coffer.os.syscalls.NativeCall;
import app.coffer.os.syscalls.NativeLibrary;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The system's OpenSSL 3, and its functions for ciphers. Unlike the JDK's, these run at full speed from the first byte. */
record OpenSsl(
        NativeLibrary library,
        MemorySegment fetch,
        MemorySegment newContext,
        MemorySegment freeContext,
        MemorySegment init,
        MemorySegment update,
        MemorySegment finish,
        MemorySegment control) {

    static final int ENCRYPT = 1;
    static final int DECRYPT = 0;

    private static final Cleaner CLEANER = Cleaner.create();
    private static final @Nullable OpenSsl SYSTEM = load();

    /** An {@code EVP_CIPHER}. */
    record Algorithm(OpenSsl evp, long address) {

        /** Null where the system does not offer it. */
        static @Nullable Algorithm fetch(String name) {
            if (SYSTEM == null) {
                return null;
            }
            try (var call = NativeCall.begin()) {
                long address = call.invoke(SYSTEM.fetch, 0, call.text(name), 0, 0, 0, 0);
                return address == 0 ? null : new Algorithm(SYSTEM, address);
            }
        }

        /** An {@code EVP_CIPHER_CTX} without a key, which lasts as long as its owner. */
        long newContext(Object owner) {
            long context = allocate(owner, evp.newContext, evp.freeContext);
            try (var call = NativeCall.begin()) {
                require(call.invoke(evp.init, context, address, 0, 0, 0, ENCRYPT));
            }
            return context;
        }
    }

    /** Only on Linux is there a library of the system's that programs are meant to use. */
    private static @Nullable OpenSsl load() {
        try {
            return Libc.isAvailable() ? in(NativeLibrary.named("libcrypto.so.3")) : null;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    private static OpenSsl in(NativeLibrary library) {
        // Its handler would free the ciphers at exit, under threads that are still using them.
        long noHandlerAtExit = 0x80000;
        try (var call = NativeCall.begin()) {
            call.invoke(library.symbol("OPENSSL_init_crypto"), noHandlerAtExit, 0, 0, 0, 0, 0);
        }
        return new OpenSsl(
                library,
                library.symbol("EVP_CIPHER_fetch"),
                library.symbol("EVP_CIPHER_CTX_new"),
                library.symbol("EVP_CIPHER_CTX_free"),
                library.symbol("EVP_CipherInit_ex"),
                library.symbol("EVP_CipherUpdate"),
                library.symbol("EVP_CipherFinal_ex"),
                library.symbol("EVP_CIPHER_CTX_ctrl"));
    }

    /** A context that is freed once its owner is gone. That wipes its key too. */
    static long allocate(Object owner, MemorySegment create, MemorySegment free) {
        try (var call = NativeCall.begin()) {
            long context = call.invoke(create, 0, 0, 0, 0, 0, 0);
            if (context == 0) {
                throw new OutOfMemoryError("OpenSSL");
            }
            CLEANER.register(owner, () -> {
                try (var last = NativeCall.begin()) {
                    last.invoke(free, context, 0, 0, 0, 0, 0);
                }
            });
            return context;
        }
    }

    /** Runs a function that takes a key's address, and wipes that copy of the key, since the memory is lent on. */
    static void setKey(NativeCall call, byte[] key, LongUnaryOperator function) {
        int at = call.reserve(key.length);
        call.bytes().put(at, key);
        try {
            require(function.applyAsLong(call.addressOf(at)));
        } finally {
            call.bytes().put(at, new byte[key.length]);
        }
    }

    /** For the result of a function that fails only if it is misused. */
    static void require(long result) {
        if ((int) result != 1) {
            throw new IllegalStateException("OpenSSL failed");
        }
    }
}
