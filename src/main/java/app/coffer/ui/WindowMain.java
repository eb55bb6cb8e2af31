package app.coffer.ui;

import app.coffer.app.AppModule;
import app.coffer.app.Drives;
import app.coffer.app.Jobs;
import app.coffer.app.Keys;
import app.coffer.app.OnlyWindow;
import app.coffer.app.Preferences;
import app.coffer.app.SettingsStore;
import app.coffer.app.Vaults;
import app.coffer.control.RuntimeFolder;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.platform.Autostart;
import app.coffer.platform.Environment;
import app.coffer.platform.Log;
import app.coffer.ui.kit.Services;
import app.coffer.ui.kit.Words;
import app.coffer.ui.shell.MainWindow;
import app.coffer.ui.shell.WindowModel;
import app.coffer.vault.VaultFolders;
import dagger.Component;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javafx.application.Platform;
import javafx.stage.Stage;

/** Opens the window, or raises the one that is open. */
public final class WindowMain {
    /** A launcher names itself here, so that it can be started at login. */
    private static final String LAUNCHER_PROPERTY = "coffer.launcher";

    private static final PrintStream ERRORS = System.err;

    private final Environment environment = Environment.current();
    private final Log log = new Log(environment.logFolder(), "window");
    private final CompletableFuture<WindowModel> opened = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    private final Parts parts = DaggerWindowMain_Parts.builder()
            .appModule(new AppModule(environment, this::warn))
            .build();

    @Component(modules = AppModule.class)
    interface Parts {
        SettingsStore store();

        Vaults vaults();

        Drives drives();

        Jobs jobs();

        Keys keys();

        RuntimeFolder runtime();
    }

    private WindowMain() {}

    /** Takes the files of vaults to add, and returns the exit code. */
    public static int run(List<String> arguments) {
        try {
            return new WindowMain()
                    .show(arguments.stream()
                            .map(given -> Path.of(given).toAbsolutePath())
                            .toList());
        } catch (CofferException e) {
            ERRORS.println("coffer: " + e.getMessage());
            return e.reason().exitCode();
        }
    }

    private int show(List<Path> paths) throws CofferException {
        try (var only = OnlyWindow.claim(parts.runtime(), environment.settingsFolder(), paths)) {
            if (only == null) {
                return 0;
            }
            var preferences = CompletableFuture.supplyAsync(this::readPreferences);
            startJavaFx(() -> open(only, paths, preferences.join()));
            return exitCode.join();
        }
    }

    private void startJavaFx(Runnable then) throws CofferException {
        // JavaFX prints remarks on its set-up, and may print a control's text, which can be a cleartext name.
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        Thread.setDefaultUncaughtExceptionHandler((_, e) -> {
            log.failure("in the window", e);
            var fault = Words.of("fault", e.getClass().getSimpleName());
            warn(fault);
            if (!opened.isDone()) {
                ERRORS.println("coffer: " + fault);
                exitCode.complete(Reason.FAILED.exitCode());
            }
        });
        try {
            Platform.startup(then);
        } catch (RuntimeException | LinkageError e) {
            throw new CofferException(Reason.FAILED, Words.of("noToolkit"), e);
        }
    }

    /** The theme is needed before the first frame. Whatever is wrong with the settings, the window will say. */
    private Preferences readPreferences() {
        try {
            return parts.store().read().preferences();
        } catch (CofferException _) {
            return Preferences.DEFAULT;
        }
    }

    private void open(OnlyWindow only, List<Path> paths, Preferences preferences) {
        Platform.setImplicitExit(false);
        var stage = new Stage();
        var launcher = System.getProperty(LAUNCHER_PROPERTY);
        var model = new WindowModel(
                new Services(
                        environment,
                        parts.store(),
                        parts.vaults(),
                        parts.drives(),
                        parts.jobs(),
                        parts.keys(),
                        launcher == null ? null : new Autostart(environment, Path.of(launcher)),
                        new SystemDesktop(stage, environment),
                        Platform::runLater,
                        log),
                VaultFolders::isVault);
        model.preferences().current().set(preferences);
        model.finished().subscribe((_, _) -> exitCode.complete(0));
        model.start();
        var window = new MainWindow(stage, model);
        if (Boolean.getBoolean(Rehearsal.PROPERTY)) {
            Rehearsal.play(stage.getScene(), model);
            return;
        }
        window.open(preferences.startHidden() && paths.isEmpty());
        model.unlockAtStart();
        model.add(paths);
        only.listen(more -> Platform.runLater(() -> {
            window.raise();
            model.add(more);
        }));
        opened.complete(model);
    }

    private void warn(String words) {
        var _ = opened.thenAccept(
                model -> Platform.runLater(() -> model.warning().set(words)));
    }
}
