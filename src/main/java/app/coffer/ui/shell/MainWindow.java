package app.coffer.ui.shell;

import static java.util.Objects.requireNonNull;

import app.coffer.ui.kit.Focus;
import app.coffer.ui.kit.Words;
import java.net.URL;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javafx.application.Application;
import javafx.application.ColorScheme;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.css.PseudoClass;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.stage.Stage;

/** Puts the view on a stage, in the chosen theme, and sees to it that the window can always be reached. */
public final class MainWindow {
    public static final int SMALLEST_WIDTH = 720;
    public static final int SMALLEST_HEIGHT = 480;

    private static final URL ICON = requireNonNull(MainWindow.class.getResource("/app/coffer/ui/icon.png"));

    private final Stage stage;
    private final WindowModel model;

    public MainWindow(Stage stage, WindowModel model) {
        this.stage = stage;
        this.model = model;
        var icon = new Image(ICON.toString());
        var dark = Bindings.createBooleanBinding(
                this::isDark,
                model.preferences().current(),
                Platform.getPreferences().colorSchemeProperty());
        var view = new WindowView(model, icon);
        // The view keeps the binding alive.
        view.setUserData(dark);
        dark.subscribe(on -> {
            Application.setUserAgentStylesheet("/atlantafx/base/theme/primer-" + (on ? "dark" : "light") + ".css");
            view.pseudoClassStateChanged(PseudoClass.getPseudoClass("dark"), on);
        });
        var scene = new Scene(view, 880, 600);
        scene.getStylesheets()
                .add(requireNonNull(MainWindow.class.getResource("/app/coffer/ui/window.css"))
                        .toString());
        Focus.keepIn(scene);
        stage.setScene(scene);
        stage.setTitle(Words.of("name"));
        stage.getIcons().add(icon);
        stage.setMinWidth(SMALLEST_WIDTH);
        stage.setMinHeight(SMALLEST_HEIGHT);
        stage.setOnCloseRequest(event -> {
            if (!model.preferences().hasTray().get()) {
                event.consume();
                model.quit();
            }
        });
        model.wantsAttention().subscribe((_, _) -> raise());
    }

    private boolean isDark() {
        return switch (model.preferences().current().get().theme()) {
            case SYSTEM -> Platform.getPreferences().getColorScheme() == ColorScheme.DARK;
            case LIGHT -> false;
            case DARK -> true;
        };
    }

    /** A hidden start shows the window all the same if there turns out to be no tray. */
    public void open(boolean hidden) {
        if (!hidden) {
            stage.show();
        }
        // Loading AWT would hold up the first frame.
        CompletableFuture.delayedExecutor(hidden ? 0 : 1, TimeUnit.SECONDS)
                .execute(() -> new Tray(model, this::raise).install(ICON, present -> {
                    model.preferences().hasTray().set(present);
                    if (!present && !stage.isShowing()) {
                        stage.show();
                    }
                }));
    }

    public void raise() {
        stage.show();
        stage.setIconified(false);
        stage.toFront();
        stage.requestFocus();
    }
}
