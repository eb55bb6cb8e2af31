package app.coffer.ui;

import static org.awaitility.Awaitility.await;

import app.coffer.app.DaemonStarter;
import app.coffer.app.Drives;
import app.coffer.app.Jobs;
import app.coffer.app.Keys;
import app.coffer.app.SettingsStore;
import app.coffer.app.VaultState;
import app.coffer.app.Vaults;
import app.coffer.control.RuntimeFolder;
import app.coffer.failure.CofferException;
import app.coffer.platform.Autostart;
import app.coffer.platform.Log;
import app.coffer.testing.Sandbox;
import app.coffer.ui.kit.Attempt;
import app.coffer.ui.kit.Desktop;
import app.coffer.ui.kit.Services;
import app.coffer.ui.shell.WindowModel;
import app.coffer.ui.vault.VaultModel;
import app.coffer.vault.NewVault;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The window's models in a sandbox, with a desktop that only takes notes. */
final class Rig implements Desktop, AutoCloseable {
    final List<Path> revealed = new CopyOnWriteArrayList<>();
    final List<String> warnings = new CopyOnWriteArrayList<>();
    final List<String> printed = new CopyOnWriteArrayList<>();
    final Services services;
    final WindowModel window;
    volatile Path chosen;

    Rig(Sandbox sandbox, Executor ui, Predicate<Path> isVault) {
        var environment = sandbox.environment();
        var clock = Clock.systemUTC();
        var random = new SecureRandom();
        var runtime = RuntimeFolder.of(environment);
        var store = new SettingsStore(environment.settingsFolder(), clock, warnings::add);
        var vaults = new Vaults(store, new NewVault(random, clock));
        services = new Services(
                environment,
                store,
                vaults,
                new Drives(environment, runtime, new DaemonStarter(environment)),
                new Jobs(runtime, random, clock),
                new Keys(environment, runtime, vaults, random, clock),
                new Autostart(environment, Sandbox.LAUNCHER),
                this,
                ui,
                new Log(environment.logFolder(), "window"));
        window = new WindowModel(services, isVault);
        act(window::start);
    }

    void act(Runnable action) {
        CompletableFuture.runAsync(action, services.ui()).join();
    }

    <T> T read(Supplier<T> value) {
        return CompletableFuture.supplyAsync(value, services.ui()).join();
    }

    void until(Supplier<Boolean> condition) {
        await().atMost(Duration.ofSeconds(40))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> read(condition));
    }

    VaultModel vault(String name, VaultState.Condition condition) {
        Supplier<Optional<VaultModel>> find = () -> window.vaults().stream()
                .filter(vault -> vault.name().equals(name) && vault.condition() == condition)
                .findFirst();
        until(() -> find.get().isPresent());
        return read(find).orElseThrow();
    }

    void unlock(VaultModel vault, String password) {
        act(() -> {
            vault.unlock().password().set(password);
            vault.unlock().submit();
        });
        finish(vault.unlock().attempt());
    }

    void finish(Attempt attempt) {
        until(() -> !attempt.busy().get());
    }

    CofferException failure(Attempt attempt) {
        until(() -> attempt.failure().get() != null);
        return read(attempt.failure()::get);
    }

    @Override
    public void reveal(Path folder) {
        revealed.add(folder);
    }

    @Override
    public Optional<Path> chooseFolder(String title) {
        return Optional.ofNullable(chosen);
    }

    @Override
    public List<Path> chooseFiles(String title) {
        return List.of(chosen);
    }

    @Override
    public Optional<Path> chooseNewFile(String title, String name) {
        return Optional.ofNullable(chosen);
    }

    @Override
    public boolean print(String text) {
        return printed.add(text);
    }

    @Override
    public void close() {
        window.close();
    }
}
