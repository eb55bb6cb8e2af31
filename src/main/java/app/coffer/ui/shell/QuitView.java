package app.coffer.ui.shell;

import static app.coffer.ui.kit.Controls.button;
import static app.coffer.ui.kit.Controls.focusedWhenShown;
import static app.coffer.ui.kit.Controls.text;

import app.coffer.ui.kit.Words;
import atlantafx.base.theme.Styles;
import javafx.geometry.Pos;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;

/** Asks before quitting leaves a vault unlocked, or breaks off a copy. */
final class QuitView extends VBox {
    QuitView(WindowModel model) {
        int unlocked = model.unlocked().size();
        boolean copying = model.isCopying();
        var lock = button("quit.lock", () -> model.lockAll(model::quitNow), Styles.ACCENT);
        var cancel = button("cancel", model::back);
        var buttons = unlocked == 0
                ? new FlowPane(8, 8, button("quit.anyway", model::quitNow), cancel)
                : new FlowPane(8, 8, lock, button("quit.keep", model::quitNow), cancel);
        focusedWhenShown(copying || unlocked == 0 ? cancel : lock);
        getStyleClass().addAll("page", "form");
        BorderPane.setAlignment(this, Pos.TOP_LEFT);
        getChildren()
                .addAll(
                        text(
                                unlocked == 0 ? Words.of("quit.working") : Words.count("quit.title", unlocked),
                                Styles.TITLE_2),
                        text(Words.of(copying ? "quit.copying" : "quit.why"), Styles.TEXT_MUTED),
                        buttons);
    }
}
