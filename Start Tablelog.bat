@echo off
rem Sets Tablelog up if need be, and starts it. Keep this file ASCII: cmd misreads anything else.
setlocal
cd /d "%~dp0"
chcp 65001 >nul
title Tablelog
if not exist service\laptop\set_up.py goto zipped

rem The newest Python may have no packages yet, so those that are known to work come first.
rem The server has packages only for 64-bit Intel Python, which Windows for ARM runs too.
call :try py -3.12
call :try py -3.13
call :try py -3.11
call :try py -3
call :try python
if not defined FOUND goto no_python

%FOUND% -I -X utf8 service\laptop\set_up.py %*
if errorlevel 1 goto failed
exit /b 0

:zipped
echo Extract the whole ZIP file first: right-click it, and choose Extract All.
goto failed

:no_python
type docs\get-python.txt

:failed
pause
exit /b 1

:try
if defined FOUND exit /b 0
%* -c "import sys; sys.exit(sys.version_info < (3, 11) or 'AMD64' not in sys.version)" >nul 2>nul
if "%errorlevel%"=="0" set FOUND=%*
exit /b 0
