; Puts the `watchdeck` command on the user's PATH. PowerShell does the editing, because NSIS cuts
; long strings short.
!macro editUserPath ACTION
  nsExec::ExecToLog 'powershell.exe -NoProfile -ExecutionPolicy Bypass -File "$INSTDIR\resources\user-path.ps1" ${ACTION} "$INSTDIR\bin"'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=5000
!macroend

!macro customInstall
  !insertmacro editUserPath add
!macroend

!macro customUnInit
  !insertmacro editUserPath remove
!macroend
