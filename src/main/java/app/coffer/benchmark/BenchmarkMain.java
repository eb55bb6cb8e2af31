package app.coffer.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.crypto.CipherCombo;
import app.coffer.crypto.WarmUp;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.format.Kdf;
import app.coffer.format.KeyFile;
import app.coffer.json.Json;
import app.coffer.json.JsonException;
import app.coffer.json.JsonObject;
import app.coffer.platform.KernelRandom;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The measuring process. It takes one line of JSON with {@code folder} and {@code quick}, and answers with a line for
 * each {@link Figure}, or one with {@code error}. It ends when its input does, and leaves nothing on the disk.
 */
public final class BenchmarkMain {
    private final SecureRandom random = KernelRandom.ifAvailable();
    private final ReentrantLock hasFiles = new ReentrantLock();
    private volatile boolean cancelled;

    private BenchmarkMain() {}

    /** Returns the exit code. */
    public static int run() {
        try {
            var request = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
            if (request == null) {
                return Reason.FAILED.exitCode();
            }
            new BenchmarkMain().measure(Json.readObject(request.getBytes(UTF_8)));
            return 0;
        } catch (CofferException e) {
            tell(new JsonObject().put("error", e.getMessage()));
            return e.reason().exitCode();
        } catch (IOException _) {
            return Reason.FAILED.exitCode();
        }
    }

    private void measure(JsonObject request) throws CofferException, JsonException {
        endWithStarter();
        boolean quick = request.flag("quick");
        var folder = request.pathOrNull("folder");
        if (folder != null) {
            // First, so that a folder that will not do is refused at once.
            hasFiles.lock();
            try (var disk = new DiskTimer(folder, random, () -> cancelled)) {
                WarmUp.now(random);
                tell(disk.measure(Duration.ofMillis(quick ? 200 : 2000)).toJson());
            } finally {
                hasFiles.unlock();
            }
        } else {
            WarmUp.now(random);
        }
        for (var cipher : CipherCombo.offered()) {
            tell(CipherTimer.measure(cipher, quick ? 3 : 8, random).toJson());
        }
        for (var function : Kdf.Function.values()) {
            var timer = new KdfTimer(function);
            for (int cost = KeyFile.MIN_COST; cost <= KeyFile.MAX_COST; cost++) {
                if (!quick || cost == KeyFile.DEFAULT_COST) {
                    tell(timer.measure(cost).toJson());
                }
            }
        }
    }

    /** Ctrl-C reaches this process by itself, and either way the exit waits until the files are gone. */
    private void endWithStarter() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            cancelled = true;
            hasFiles.lock();
        }));
        Thread.ofPlatform().daemon().name("starter").start(() -> {
            try {
                System.in.readAllBytes();
            } catch (IOException _) {
                // A broken pipe means the same as its end.
            }
            System.exit(Reason.CANCELLED.exitCode());
        });
    }

    private static void tell(JsonObject json) {
        System.out.writeBytes(Json.write(json));
        System.out.println();
    }
}
