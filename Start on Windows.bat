@echo off
rem Double-click to open mldcm. start.py does the work.
setlocal
title mldcm

if not exist "%~dp0start.py" goto packed

rem Each name is tried by running it: with no Python, "python" is a link to the Microsoft Store.
set "FOUND="
for %%P in (py python python3) do if not defined FOUND call :try %%P
if not defined FOUND goto missing

call %FOUND% "%~dp0start.py" %*
if %errorlevel% equ 0 exit /b 0
goto failed

:try
call %1 -c "from __future__ import annotations" >nul 2>&1
if %errorlevel% equ 0 set "FOUND=%1"
exit /b

:packed
echo This file needs the rest of the mldcm folder beside it. If that is still a zip file,
echo right-click it, choose Extract All, and start mldcm from the new folder.
goto failed

:missing
echo mldcm needs Python, which is free. Install it from
echo https://www.python.org/downloads/ and then double-click this file again.

:failed
echo.
pause
exit /b 1
