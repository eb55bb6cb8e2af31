package app.coffer.ui.backup;

import app.coffer.app.BackupChoices;
import app.coffer.control.BackupRequest;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.format.Kdf;
import app.coffer.format.KeyFile;
import app.coffer.fs.reverse.ReverseOptions;
import app.coffer.platform.RealPaths;
import app.coffer.tasks.JobEvent;
import app.coffer.tasks.ReverseCopy;
import app.coffer.ui.kit.Attempt;
import app.coffer.ui.kit.NewPassword;
import app.coffer.ui.kit.Services;
import app.coffer.ui.kit.Words;
import app.coffer.vault.ReverseFolder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyDoubleProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** The form that backs up a plain folder. Each folder's choices are remembered, and a backup goes on while another page shows. */
public final class BackupModel {
    private static final int MOST_PROBLEMS = 50;

    private final Services services;
    private final Attempt attempt;
    private final Attempt looking;
    private final NewPassword newPassword;
    private final StringProperty folder = new SimpleStringProperty("");
    private final StringProperty destination = new SimpleStringProperty("");
    private final StringProperty password = new SimpleStringProperty("");
    private final StringProperty excludes = new SimpleStringProperty("");
    private final StringProperty outcome = new SimpleStringProperty("");
    private final BooleanProperty delete = new SimpleBooleanProperty();
    private final BooleanProperty hasKeys = new SimpleBooleanProperty();
    private final DoubleProperty fraction = new SimpleDoubleProperty();
    private final ObservableList<String> problems = FXCollections.observableArrayList();

    /** What was filled in for the folder, if it has been backed up before. */
    private @Nullable BackupChoices recalled;

    private record Known(boolean hasKeys, @Nullable BackupChoices choices) {}

    public BackupModel(Services services) {
        this.services = services;
        attempt = new Attempt(services);
        looking = new Attempt(services);
        newPassword = new NewPassword(services);
        folder.subscribe(this::lookAtFolder);
    }

    public Attempt attempt() {
        return attempt;
    }

    public StringProperty folder() {
        return folder;
    }

    public StringProperty destination() {
        return destination;
    }

    /** For a folder that has been backed up before. */
    public StringProperty password() {
        return password;
    }

    public NewPassword newPassword() {
        return newPassword;
    }

    /** Patterns, with commas between them. */
    public StringProperty excludes() {
        return excludes;
    }

    public BooleanProperty delete() {
        return delete;
    }

    public ReadOnlyBooleanProperty hasKeys() {
        return hasKeys;
    }

    public ReadOnlyDoubleProperty fraction() {
        return fraction;
    }

    public ReadOnlyStringProperty outcome() {
        return outcome;
    }

    public ObservableList<String> problems() {
        return problems;
    }

    public void choose(StringProperty field, String title) {
        services.desktop().chooseFolder(title).ifPresent(chosen -> field.set(services.shown(chosen)));
    }

    /** Fills an empty form as for the latest backup. {@code ready} runs if only the password is missing then. */
    public void recall(Runnable ready) {
        looking.ask(() -> services.store().read().backups(), backups -> {
            if (folder.get().isEmpty() && !backups.isEmpty()) {
                folder.set(services.shown(backups.getFirst().folder()));
            }
            looking.run(() -> {}, () -> {
                if (hasKeys.get() && !destination.get().isBlank()) {
                    ready.run();
                }
            });
        });
    }

    private void lookAtFolder() {
        var typed = folder.get();
        looking.ask(() -> typed.isBlank() ? new Known(false, null) : known(pathOf(typed)), known -> {
            hasKeys.set(known.hasKeys());
            fillIn(known.choices());
        });
    }

    private Known known(Path path) throws CofferException {
        var choices = services.store().read().backups().stream()
                .filter(backup -> backup.folder().equals(path))
                .findFirst();
        return new Known(ReverseFolder.hasKeys(path), choices.orElse(null));
    }

    /** One folder's choices never stay behind for another. */
    private void fillIn(@Nullable BackupChoices choices) {
        if (choices != null && !choices.equals(recalled)) {
            destination.set(services.shown(choices.destination()));
            excludes.set(String.join(", ", choices.excludes()));
            delete.set(choices.delete());
        } else if (choices == null
                && recalled != null
                && destination.get().equals(services.shown(recalled.destination()))) {
            destination.set("");
            excludes.set("");
            delete.set(false);
        }
        recalled = choices;
    }

    private Path pathOf(String typed) throws CofferException {
        try {
            return RealPaths.of(services.environment().userHome().resolve(typed.replaceFirst("^~(/|$)", "")));
        } catch (InvalidPathException e) {
            throw new CofferException(Reason.USAGE, Words.of("backup.noFolders"), e);
        }
    }

    public void start() {
        boolean isFirst = !hasKeys.get();
        var objection = isFirst ? newPassword.objection() : password.get().isEmpty() ? Words.of("unlock.empty") : null;
        if (folder.get().isBlank() || destination.get().isBlank()) {
            attempt.refuse(Words.of("backup.noFolders"));
        } else if (objection != null) {
            attempt.refuse(objection);
        } else if (!attempt.busy().get()) {
            var secret = Password.of(isFirst ? newPassword.text().get() : password.get());
            var patterns = Stream.of(excludes.get().split(",", -1))
                    .map(String::strip)
                    .filter(pattern -> !pattern.isEmpty())
                    .toList();
            var options = new ReverseCopy.Options(delete.get(), false, true);
            var from = folder.get();
            var to = destination.get();
            outcome.set("");
            problems.clear();
            fraction.set(0);
            attempt.run(() -> {
                try (secret) {
                    run(
                            new BackupRequest(pathOf(from), pathOf(to), new ReverseOptions(patterns, false), options),
                            secret,
                            isFirst);
                }
            });
        }
    }

    private void run(BackupRequest request, Password secret, boolean isFirst) throws CofferException {
        request.view().check();
        ReverseCopy.checkPlaces(request.folder(), request.destination());
        if (isFirst) {
            services.vaults().prepareReverse(request.folder(), secret, Kdf.scrypt(KeyFile.DEFAULT_COST));
            services.ui().execute(() -> hasKeys.set(true));
        }
        services.ui().execute(this::forget);
        var begun = new AtomicBoolean();
        services.drives().backUp(request, secret, event -> {
            if (!begun.getAndSet(true)) {
                remember(request);
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new CofferException(Reason.CANCELLED, "Cancelled.");
            }
            services.ui().execute(() -> show(event));
        });
    }

    private void remember(BackupRequest request) {
        var choices = new BackupChoices(
                request.folder(),
                request.destination(),
                request.view().excludes(),
                request.copy().delete());
        try {
            // The settings are not encrypted.
            if (!services.drives().isOnADrive(choices.folder())
                    && !services.drives().isOnADrive(choices.destination())) {
                services.store().update(settings -> settings.with(choices));
                services.ui().execute(() -> recalled = choices);
            }
        } catch (CofferException _) {
            // The backup matters more, and the window says what is wrong with its settings.
        }
    }

    private void show(JobEvent event) {
        switch (event) {
            case JobEvent.Progress progress -> fraction.set(progress.fractionOfBytes());
            case JobEvent.Problem(var path, var why)
            when problems.size() < MOST_PROBLEMS -> problems.add(path + ": " + why);
            case JobEvent.BackedUp done ->
                outcome.set(Words.of(
                        "backup.done",
                        Words.count("files", done.copied()),
                        Words.size(done.bytes()),
                        done.unchanged(),
                        done.deleted()));
            default -> {}
        }
    }

    public void forget() {
        password.set("");
        newPassword.forget();
    }
}
