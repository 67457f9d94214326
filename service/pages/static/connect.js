// Reloads the page once the server is back with what the organiser chose.
setInterval(async () => {
  const wanted = document.querySelector("[data-wanted]")?.dataset.wanted;
  const page = wanted && (await fetch(location.href).then((answer) => answer.text()).catch(() => ""));
  if (page?.includes(`data-lets-phones-in="${wanted}"`)) location.reload();
}, 1000);
