import '@fontsource-variable/source-serif-4/wght.css';
import { mount } from 'svelte';
import { tauri } from './api/backend';
import App from './App.svelte';
import { launch, wire } from './shell/wiring';
import './styles/tokens.css';
import './styles/base.css';
import './styles/layouts.css';

const wired = wire(tauri);
mount(App, { target: document.body, props: { wired } });
launch(wired);
