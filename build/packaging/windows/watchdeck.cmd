@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Watchdeck.exe" "%~dp0..\resources\app\out\cli.cjs" %*
exit /b %ERRORLEVEL%
