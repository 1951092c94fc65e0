import { encodeResult, MAX_VALUE_CHARS } from '../result-line';

const ONLY_COMMENTS = "\\`\\(?:[ \t\r\n]\\|;.*$\\)*\\'";
/** Nobody reads the result of a form that was given up on, so only a bystander gets this. */
const ABANDONED = encodeResult({
  kind: 'error',
  text: 'quit: Emacs ran this form while another evaluation waited, and abandoned both to end that one.',
});

/** A Lisp expression for `text`. In base64, no text can break out of its string. */
function literal(text: string): string {
  const base64 = Buffer.from(text).toString('base64');
  return `(decode-coding-string (base64-decode-string "${base64}") 'utf-8-unix)`;
}

function inBase64(textForm: string): string {
  return `(base64-encode-string (encode-coding-string ${textForm} 'utf-8-unix) t)`;
}

/** Older Emacsen bind dynamically here, which would show these variables to the expression. */
function lexically(form: string): string {
  return `(eval '${form} t)`;
}

/**
 * Reads and evaluates one form, and gives a line that `decodeResult` reads. A quit may call the
 * debugger at once, or SIGUSR2 would call it later, in the middle of the form's own cleanup.
 */
function resultLine(expression: string): string {
  return `(let* ((result
        (condition-case failure
            (let* ((source ${literal(expression)})
                   (parsed (read-from-string source)))
              (unless (string-match-p ${literal(ONLY_COMMENTS)} (substring source (cdr parsed)))
                (error "Eval reads one form, and nothing ran: more follows the first. Wrap them in (progn ...)"))
              (let ((value (eval (car parsed) t))
                    (print-circle t) (print-length nil) (print-level nil))
                (cons "value:" (prin1-to-string value))))
          ((debug quit) (cons "error:" "quit: Quit"))
          (t (cons "error:" (format "%s: %s" (car failure) (error-message-string failure))))))
       (text (if (> (length (cdr result)) ${MAX_VALUE_CHARS})
                 (concat (substring (cdr result) 0 ${MAX_VALUE_CHARS}) "... #<cut>")
               (cdr result))))
  (concat (car result) ${inBase64('text')}))`;
}

export function batchForm(expression: string, marker: string): string {
  return lexically(`(let ((line ${resultLine(expression)}))
  (princ (concat "${marker}" line "\\n") t)
  (kill-emacs (if (string-prefix-p "value:" line) 0 1)))`);
}

/**
 * Abandons `form` once the file that the variable `report` names is gone. Timers do not run in a
 * busy Emacs, but SIGUSR2 calls its debugger, which stands in here as the way out. The signal comes
 * from a child of Emacs that lives only as long as the form, so it can reach nothing else. It is
 * repeated, because a form that has begun during a wait of this one takes the first. Emacs lets
 * a quit call the debugger once a keystroke, so that count is set aside.
 */
function untilReportIsGone(form: string): string {
  const script = `while [ -e "$0" ]; do sleep 0.2; done; while kill -USR2 $PPID; do sleep 3; done`;
  return `(catch 'watchdeck-abandoned
    (let* ((usual-debugger debugger)
           (debugger (lambda (&rest arguments)
                       (if (file-exists-p report)
                           (apply usual-debugger arguments)
                         (setq quit-flag nil)
                         (throw 'watchdeck-abandoned "${ABANDONED}"))))
           (debug-on-event 'sigusr2)
           (debug-on-quit debug-on-quit)
           (debug-on-next-call nil)
           (internal-when-entered-debugger -1)
           (watcher (ignore-errors
                      (let ((default-directory "/"))
                        (make-process :name "watchdeck-eval" :noquery t :connection-type 'pty
                                      :command (list "/bin/sh" "-c" ${literal(script)} report))))))
      (unwind-protect ${form}
        (when watcher (delete-process watcher)))))`;
}

export interface LiveFormOptions {
  /** Emptied as the evaluation begins. Then gets the result, the output and the messages, a line each. */
  reportPath: string;
  preserveUi: boolean;
  timeoutMs: number;
}

/**
 * The report goes to a file because emacsclient garbles long replies. Its folder is gone once
 * Watchdeck has given up, so a busy Emacs that reads the request only then evaluates nothing.
 */
export function liveForm(expression: string, options: LiveFormOptions): string {
  // Where there are no signals, this at least frees an Emacs that is waiting for something.
  const seconds = options.timeoutMs / 1000 + 1;
  const timed = `(with-timeout (${seconds} "error:") ${resultLine(expression)})`;
  const evaluation = untilReportIsGone(timed);
  return lexically(`(let* ((report ${literal(options.reportPath)})
       (save (lambda (text)
               (let ((coding-system-for-write 'utf-8-unix))
                 (write-region text nil report nil 'quiet))))
       (log (messages-buffer))
       (log-start (with-current-buffer log (point-max-marker))))
  (funcall save "")
  (let* ((printed nil)
         (line (let ((standard-output (lambda (character) (push character printed))))
                 (${options.preserveUi ? 'save-window-excursion' : 'progn'} ${evaluation})))
         (messages (if (buffer-live-p log)
                       (with-current-buffer log (buffer-substring-no-properties log-start (point-max)))
                     "")))
    (ignore-errors
      (funcall save (concat line "\\n" ${inBase64('(concat (nreverse printed))')} "\\n" ${inBase64('messages')}))))
  nil)`);
}
